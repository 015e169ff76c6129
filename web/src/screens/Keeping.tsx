// How safe the player's work is in this browser, and the ways to make it safer.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isOnlineOnly } from "../offline";
import { backUp, lastBackup } from "../store/backups";
import { files } from "../store/folders";
import { openFiles } from "../store/opening";
import { isPromised } from "../store/persistence";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { WorkButton } from "../ui/WorkButton";
import { dayOf } from "../ui/dates";

const isInstalled = matchMedia("(display-mode: standalone)").matches;

export const BackUpButton = () => <WorkButton work={backUp}>Back up everything</WorkButton>;

export const OpenButton = ({ children }: { children: ComponentChildren }) => (
  <label class="button">
    {children}
    <input
      type="file"
      class="unseen"
      multiple
      onChange={({ currentTarget }) => {
        const chosen = [...(currentTarget.files ?? [])];
        if (chosen.length) attempt(openFiles(chosen.map((file) => [file.name, file])));
        currentTarget.value = "";
      }}
    />
  </label>
);

export function Keeping() {
  const [showsHow, showHow] = useState(false);
  const last = lastBackup.value;
  const isAtRisk = isPromised.value === false;
  return (
    <section class={isAtRisk ? "keeping at-risk" : "keeping"} aria-label="Keeping your work">
      <div class="words">
        {isAtRisk && (
          <p>
            <b>This browser may erase your characters.</b> Safari can, after a week away. Back them up
            {!isInstalled && (
              <>
                , and{" "}
                <button class="link" onClick={() => showHow(true)}>
                  install this site
                </button>
              </>
            )}
            .
          </p>
        )}
        {isOnlineOnly.value && <p>The site could not be stored for use offline. It tries again on your next visit.</p>}
        <p>
          {last ? `Last backup: ${dayOf(last)}.` : "No backup has been made here."}
          {last > 0 && files.value.some((file) => file.changed > last) && " You have made changes since."}
        </p>
      </div>
      <div class="buttons">
        <BackUpButton />
        <OpenButton>Restore</OpenButton>
      </div>
      {showsHow && <Installing onClose={() => showHow(false)} />}
    </section>
  );
}

const Installing = ({ onClose }: { onClose: () => void }) => (
  <Dialog title="Install this site" onClose={onClose} foot={<BackUpButton />}>
    <p>Installed, it opens from an icon of its own, and the browser is far less likely to erase what it holds.</p>
    <p>
      <b>iPhone or iPad:</b> in Safari, tap Share, then Add to Home Screen. The installed site has storage of its own,
      and starts empty. So back up here first, then open it and tap Restore.
    </p>
    <p>
      <b>Android:</b> open the browser's menu, and tap Install app or Add to Home screen.
    </p>
    <p>
      <b>Computer:</b> in Chrome or Edge, choose Install in the address bar. In Safari, choose File, then Add to Dock,
      and restore a backup there. In Firefox, allow the site to keep its data when you are asked.
    </p>
    <p>Only a backup outlasts a lost phone, or clearing the browser's data.</p>
  </Dialog>
);
