import type { Naming } from "../engine/python";
import { Chips, Select } from "../ui/controls";
import { TextField, type TextProps } from "../ui/TextField";

const MOST_CHIPS = 8;

type Props = { box: Naming; onChoose: (text: string) => void } & Omit<TextProps, "label">;

/** Words to pick, or to type with the likely ones a tap away. */
export function NamingBox({ box: { title, choices, is_closed }, onChoose, ...text }: Props) {
  const chips = <Chips label={title} value={text.value} choices={choices} onChoose={onChoose} />;
  if (!is_closed)
    return (
      <TextField label={title} {...text}>
        {choices.length > 0 && chips}
      </TextField>
    );
  if (choices.length > MOST_CHIPS)
    return <Select label={title} value={text.value} choices={choices} onChoose={onChoose} />;
  return (
    <div class="field">
      <b aria-hidden="true">{title}</b>
      {chips}
    </div>
  );
}
