import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick: () => void }) {
  const { icon, label, disabled, onClick } = props;
  // A button that became truly disabled would drop the keyboard's focus.
  return (
    <button
      type="button"
      class="square"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface StepperProps {
  name: string;
  value: number | string;
  canLower?: boolean;
  canRaise?: boolean;
  onStep: (by: 1 | -1) => void;
}

export const Stepper = ({ name, value, canLower = true, canRaise = true, onStep }: StepperProps) => (
  <span class="stepper">
    <IconButton icon="minus" label={`Lower ${name}`} disabled={!canLower} onClick={() => onStep(-1)} />
    <output aria-label={name}>{value}</output>
    <IconButton icon="plus" label={`Raise ${name}`} disabled={!canRaise} onClick={() => onStep(1)} />
  </span>
);

export function Labelled(props: {
  label: string;
  help?: string;
  /** Why what is in the control was not taken. */
  refusal?: string;
  children: (ids: { id: string; "aria-describedby"?: string }) => ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, "aria-describedby": props.help ? `${id}-help` : undefined })}
      {props.refusal && (
        <p class="refused" role="alert">
          {props.refusal}
        </p>
      )}
      {props.help && <small id={`${id}-help`}>{props.help}</small>}
    </div>
  );
}

export function Select(props: {
  label: string;
  help?: string;
  value: string;
  choices: { value: string; title: string }[];
  onChoose: (value: string) => void;
}) {
  const { label, help, value, choices, onChoose } = props;
  const all = choices.some((choice) => choice.value === value) ? choices : [{ value, title: value }, ...choices];
  return (
    <Labelled label={label} help={help}>
      {(ids) => (
        <select {...ids} value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
          {all.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.title}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

/** One of a few, all in view. */
export const Chips = (props: {
  label: string;
  value: string;
  choices: { value: string; title: string; text?: string }[];
  onChoose: (value: string) => void;
}) => (
  <div class="chips" role="group" aria-label={props.label}>
    {props.choices.map(({ value, title, text }) => (
      <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChoose(value)}>
        {title} {text && <small>{text}</small>}
      </button>
    ))}
  </div>
);

export const Check = (props: {
  checked: boolean;
  onCheck: (checked: boolean) => void;
  children: ComponentChildren;
}) => (
  <label class="check">
    <input type="checkbox" checked={props.checked} onChange={(event) => props.onCheck(event.currentTarget.checked)} />
    {props.children}
  </label>
);

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <header>
        <h2 id={id} class="tab">
          {title}
        </h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export const Waiting = ({ error }: { error?: string }) =>
  error ? (
    <p class="refused" role="alert">
      {error}
    </p>
  ) : (
    <p class="waiting">One moment…</p>
  );
