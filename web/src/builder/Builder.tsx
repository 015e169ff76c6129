import { href } from "../routes";
import { campaignOver, isCampaign, nameOf } from "../store/folders";
import { holderOf } from "../store/origins";
import { Select } from "../ui/controls";
import { TextField } from "../ui/TextField";
import { fieldKey, keyOf, useBuilder } from "./context";
import { Form, Portrait } from "./Form";
import { Sheet } from "./Group";
import { HouseRules, TemplateBar, Templates } from "./HouseRules";
import { Lineup } from "./Lineup";
import { Mends, unplaced } from "./Mends";
import { Progress } from "./Progress";

export function Builder() {
  const { session, look } = useBuilder();
  const { page, names } = look;
  if (!page) return look.house ? <HouseRules house={look.house} /> : <p class="empty">Mend this file under Write.</p>;
  const governs = isCampaign(session.file);
  const campaign = governs ? undefined : campaignOver(session.file);
  const portrait = page.form.flatMap(({ inputs }) => inputs).find(({ control }) => control === "picture");
  return (
    <>
      {page.kind === "template" && <TemplateBar />}
      {names.length > 1 && !governs && (
        <Select
          label="Sheet"
          value={String(session.page < names.length ? session.page : 0)}
          choices={names.map(({ name, kind }, number) => ({
            value: String(number),
            title: kind === "template" ? `Template: ${name}` : name,
          }))}
          onChoose={(number) => session.turnTo(Number(number))}
        />
      )}
      <div class="masthead named" key={keyOf(page)} style={{ "--letters": Math.max(1, page.name.length) }}>
        {portrait && <Portrait address={page.address} input={portrait} />}
        <div data-place={fieldKey(page.address, "name")}>
          <TextField
            label="Name"
            value={page.name}
            onText={(text, box) => session.type(page.address, { do: "name", text }, box)}
          />
          {campaign && (
            <small>
              Under the rules of <a href={href("primer", campaign.id)}>{nameOf(campaign)}</a>
            </small>
          )}
        </div>
      </div>
      {campaign?.received && holderOf(page.name, session.file) === "another" && (
        <p class="left-out" role="status">
          Your GM already has a sheet called {page.name}, so the points here may be wrong. If that is someone else,
          choose another name.
        </p>
      )}
      {campaign?.received && page.kind === "character" && <Progress />}
      {page.kind === "encounter" && <Lineup />}
      {page.group && <Sheet group={page.group} />}
      <Form key={`form ${keyOf(page)}`} address={page.address} form={page.form} isOpen={page.kind === "campaign"} />
      {page.kind === "campaign" && <Templates />}
      {look.house && !(governs && page.group) && <HouseRules house={look.house} />}
      <div class="dock">
        <Mends problems={unplaced(look).slice(0, 1)} />
      </div>
    </>
  );
}
