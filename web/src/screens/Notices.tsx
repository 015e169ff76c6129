// What the app has to say, whichever screen is open.
import { capitalised } from "../builder/context";
import { update } from "../offline";
import { isBlocked } from "../store/database";
import { sync, trouble } from "../store/shelf";
import { Dialog } from "../ui/Dialog";
import { refusal, remarks, toast } from "../ui/notices";
import { BackUpButton } from "./Keeping";
import { Loading } from "./Loading";

export function Banners() {
  return (
    <aside class="banners" aria-label="Notices">
      <Loading />
      {trouble.value && (
        <div class="banner alarm" role="alert">
          <p>{trouble.value} Your changes will be gone when you close this page, unless you back them up.</p>
          <BackUpButton />
          <button onClick={() => void sync()}>Try again</button>
        </div>
      )}
      {isBlocked.value && (
        <div class="banner" role="alert">
          <p>Close this site's other tabs, so that your files can be brought up to date.</p>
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
          <p role="alert" class="reasons">
            {capitalised(refusal.value)}
          </p>
        </Dialog>
      )}
    </>
  );
}
