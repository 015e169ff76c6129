import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { closeOnBack } from "../routes";
import { IconButton } from "./controls";
import "./doubleTap";

interface Props {
  title: string;
  /** A drawer covers the builder, and leaves the sheet beside it in view. */
  isDrawer?: boolean;
  isWide?: boolean;
  top?: ComponentChildren;
  foot?: ComponentChildren;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, isDrawer, isWide, top, foot, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = useRef(onClose);
  close.current = onClose;
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const release = closeOnBack(() => close.current());
    return () => {
      release();
      // Closing it before it is removed gives the focus back to what opened it.
      dialog?.close();
    };
  }, []);
  return (
    <dialog
      ref={ref}
      class={isDrawer ? "drawer" : isWide ? "box wide" : "box"}
      aria-labelledby={id}
      onCancel={(event) => {
        if (event.target === ref.current) onClose();
      }}
      onPointerDown={(event) => {
        const holdsWords = !isDrawer && ref.current?.querySelector("textarea, input:read-write");
        if (event.target === ref.current && !holdsWords) onClose();
      }}
    >
      <div class="head">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {top}
      <div class="body" tabIndex={isDrawer ? undefined : 0}>
        {children}
      </div>
      {foot && <div class="foot">{foot}</div>}
    </dialog>
  );
}
