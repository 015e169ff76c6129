// What the app has to say, whichever screen is open.
import { capitalised } from "../builder/context";
import { update } from "../offline";
import { files, nameOf } from "../store/folders";
import { saveFile } from "../store/saving";
import { trouble, unstored } from "../store/shelf";
import { Dialog } from "../ui/Dialog";
import { attempt, refusal, remarks, toast } from "../ui/notices";
import { Loading } from "./Loading";

export function Banners() {
  const atRisk = files.value.filter(({ id }) => unstored.value.get(id)?.text !== undefined);
  return (
    <aside class="banners" aria-label="Notices">
      <Loading />
      {trouble.value && (
        <div class="banner alarm" role="alert">
          <p>{trouble.value} Your changes will be gone when you close this page, unless you save them as files.</p>
          {atRisk.map((file) => (
            <button key={file.id} onClick={() => attempt(saveFile(file))}>
              Save {nameOf(file)}
            </button>
          ))}
        </div>
      )}
      {update.value && (
        <div class="banner">
          <p>A new version is ready.</p>
          <button onClick={() => update.value?.postMessage("take over")}>Update</button>
        </div>
      )}
    </aside>
  );
}

export function Passing() {
  const action = toast.value?.action;
  const close = () => (refusal.value = "");
  const dismiss = () => (remarks.value = []);
  const act = () => {
    toast.value = null;
    action?.run();
  };
  return (
    <>
      <div role="status" aria-label="Last action">
        {toast.value && (
          <div class="toast">
            {toast.value.text}
            {action && <button onClick={act}>{action.label}</button>}
          </div>
        )}
      </div>
      {remarks.value.length > 0 && (
        <Dialog
          title="Before you go on"
          onClose={dismiss}
          foot={
            <button class="primary" onClick={dismiss}>
              OK
            </button>
          }
        >
          {remarks.value.map((remark, index) => (
            <p key={index}>{capitalised(remark)}</p>
          ))}
        </Dialog>
      )}
      {refusal.value && (
        <Dialog
          title="That did not work"
          onClose={close}
          foot={
            <button class="primary" onClick={close}>
              OK
            </button>
          }
        >
          <p role="alert">{refusal.value}</p>
        </Dialog>
      )}
    </>
  );
}
