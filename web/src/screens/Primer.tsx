// A campaign as its players see it.
import { useState } from "preact/hooks";
import { python } from "../engine/python";
import { href } from "../routes";
import { bring } from "../store/arrivals";
import { campaignOver, files, filesBeside, folderNow, isSheet, nameOf } from "../store/folders";
import { saveFile } from "../store/saving";
import type { Kept } from "../store/shelf";
import { Panel, Waiting } from "../ui/controls";
import { momentOf } from "../ui/dates";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { Lines } from "../ui/Passages";
import { useAnswer } from "../ui/useAnswer";
import { WorkButton } from "../ui/WorkButton";
import { Cards } from "./Cards";
import { Bar } from "./Frame";
import { History } from "./History";
import { HandoutButton } from "./Preview";

export function Primer({ campaign }: { campaign: Kept }) {
  const { received, dated } = campaign;
  const folder = folderNow(campaign);
  const { value: primer, error } = useAnswer(() => python.primer(folder), [JSON.stringify(folder.texts)]);
  const [showsHistory, showHistory] = useState(false);
  const own = received ? filesBeside(campaign).filter(isSheet) : [];
  const others = files.value.filter((file) => file.summary?.kind === "character" && file.folder !== campaign.folder);
  return (
    <>
      <Bar title="Players’ primer" back={received ? href() : href("edit", campaign.id, "sheet")} />
      <main class="page primer">
        <div class="masthead">
          <h2>{nameOf(campaign)}</h2>
          {primer && <Lines lines={primer.facts} />}
        </div>
        {own.length > 0 && (
          <Panel title="Yours">
            <Cards files={own} />
          </Panel>
        )}
        {!primer && <Waiting error={error} />}
        {primer?.pitch.map(({ lead, text }) => (
          <Panel key={lead} title={lead}>
            <p class="prose">{text}</p>
          </Panel>
        ))}
        <ul class="tiles">
          {primer?.figures.map(({ name, text, aside }) => (
            <li key={name}>
              {name} <b>{text}</b> <small>{aside}</small>
            </li>
          ))}
        </ul>
        {primer?.passages.map(({ title, lines }) => (
          <Panel key={title} title={title}>
            <Lines lines={lines} />
          </Panel>
        ))}
        {received && others.length > 0 && (
          <Panel title="Or bring a character" aside={<small>It takes these rules and points</small>}>
            <div class="ideas">
              {others.map((file) => (
                <WorkButton key={file.id} isPlain work={() => bring(file, campaign)}>
                  <b>{nameOf(file)}</b> <small>{campaignOver(file) ? "As a copy" : file.summary?.edition}</small>
                </WorkButton>
              ))}
            </div>
          </Panel>
        )}
        <div class="buttons">
          <HandoutButton campaign={campaign} what="primer" title="Primer PDF" />
          {received && <button onClick={() => showHistory(true)}>History</button>}
          {received && <button onClick={() => attempt(saveFile(campaign))}>Save file</button>}
        </div>
        {received && (
          <>
            <p class="small-print">
              Only your GM changes these rules. {dated && `This copy is from ${momentOf(dated)}.`} Open their next link
              to get what is new.
            </p>
            <div class="launch">
              <a class={own.length ? "button" : "button primary"} href={href("new", "character", campaign.id)}>
                {own.length ? "Make another character" : "Make a character"}
                <Icon name="next" />
              </a>
            </div>
          </>
        )}
      </main>
      {showsHistory && <History file={campaign} onClose={() => showHistory(false)} />}
    </>
  );
}
