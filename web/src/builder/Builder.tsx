import { campaignOver, nameOf } from "../store/folders";
import { Select } from "../ui/controls";
import { TextField } from "../ui/TextField";
import { fieldKey, keyOf, useBuilder } from "./context";
import { Form, Portrait } from "./Form";
import { Sheet } from "./Group";
import { Mends, unplaced } from "./Mends";

export function Builder() {
  const { session, look } = useBuilder();
  const { page, names } = look;
  if (!page) return <p class="empty">This file holds no character. Its rules and templates are under Write.</p>;
  const campaign = page.kind === "campaign" ? undefined : campaignOver(session.file);
  const portrait = page.form.flatMap(({ inputs }) => inputs).find(({ control }) => control === "picture");
  return (
    <>
      {names.length > 1 && (
        <Select
          label="Sheet"
          value={String(session.page < names.length ? session.page : 0)}
          choices={names.map((name, number) => ({ value: String(number), title: name }))}
          onChoose={(number) => session.turnTo(Number(number))}
        />
      )}
      <div class="masthead named" key={keyOf(page)} style={{ "--letters": Math.max(1, page.name.length) }}>
        {portrait && <Portrait address={page.address} input={portrait} />}
        <div data-place={fieldKey(page.address, "name")}>
          <TextField
            label="Name"
            help={campaign && `Under the rules of ${nameOf(campaign)}`}
            value={page.name}
            onText={(text, box) => session.type(page.address, { do: "name", text }, box)}
          />
        </div>
      </div>
      {page.group && <Sheet group={page.group} />}
      <Form key={`form ${keyOf(page)}`} address={page.address} form={page.form} isOpen={page.kind === "campaign"} />
      <div class="dock">
        <Mends problems={unplaced(look).slice(0, 1)} />
      </div>
    </>
  );
}
