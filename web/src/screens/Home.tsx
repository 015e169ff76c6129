import { useState } from "preact/hooks";
import sheetUrl from "../../../docs/hero.png";
import examples from "../../generated/examples.json";
import { href } from "../routes";
import { deletions } from "../store/bin";
import { campaignOver, campaigns, files } from "../store/folders";
import { openExample } from "../store/opening";
import { Panel } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { CardFace, Cards } from "./Cards";
import { Deleted } from "./Deleting";
import { useHeading } from "./Frame";
import { Keeping, OpenButton } from "./Keeping";
import { NewCampaign } from "./NewCampaign";
import { Paste } from "./Paste";

const EXAMPLES = import.meta.glob<string>("../../generated/examples/*", {
  query: "?url",
  import: "default",
  eager: true,
});

export function Home() {
  const [dialog, open] = useState<"paste" | "campaign" | null>(null);
  const [opening, setOpening] = useState("");
  const characters = files.value.filter(
    (file) => !file.picture && (file.summary?.kind === "character" || !campaignOver(file)),
  );
  return (
    <main class={files.value.length ? "page returning" : "page"}>
      <div class="cover">
        <div class="splash">
          <p class="tab">besmc</p>
          <h1 {...useHeading("Characters for Big Eyes, Small Mouth")}>
            Big Eyes, <br />
            Small Mouth<em>,</em> <br />
            <em>your hero.</em>
          </h1>
          <p>Pick who they are. The points add themselves up, and you get a sheet worth printing.</p>
          <a class="button primary large" href={href("new", "character")}>
            New character
            <Icon name="next" />
          </a>
          <img src={sheetUrl} alt="" loading="lazy" />
        </div>
        <div class="ways">
          <button onClick={() => open("paste")}>
            <Icon name="paste" />
            <b>Paste a stat block</b> <small>From a book, a forum or a wiki</small>
          </button>
          <OpenButton>
            <Icon name="folder" />
            <b>Open files</b> <small>Or drop them anywhere here</small>
          </OpenButton>
          <button onClick={() => open("campaign")}>
            <Icon name="flag" />
            <b>New campaign</b> <small>For the GM: set the rules, send a link</small>
          </button>
        </div>
      </div>
      <Keeping />
      {characters.length > 0 && (
        <Panel title="Your characters">
          <Cards files={characters} namesCampaign />
        </Panel>
      )}
      {campaigns.value.length > 0 && (
        <Panel title="Your campaigns">
          <Cards files={campaigns.value} />
        </Panel>
      )}
      <Panel title="Examples">
        <ul class="cards">
          {examples.map((example) => (
            <li key={example.file}>
              <button
                onClick={() => {
                  const url = EXAMPLES[`../../generated/examples/${example.file}`] ?? "";
                  if (!opening) attempt(openExample(example.name, url).finally(() => setOpening("")));
                  setOpening(opening || example.file);
                }}
              >
                <CardFace
                  name={example.name}
                  summary={opening === example.file ? { ...example, concept: "Opening…" } : example}
                />
              </button>
            </li>
          ))}
        </ul>
      </Panel>
      {deletions.value.length > 0 && <Deleted />}
      <p class="small-print">
        Your characters stay in this browser, and nothing is sent anywhere. This is an unofficial tool, and you need the
        rulebook to play. <a href="besmc-notices.txt">Licences</a>
      </p>
      {dialog === "paste" && <Paste onClose={() => open(null)} />}
      {dialog === "campaign" && <NewCampaign onClose={() => open(null)} />}
    </main>
  );
}
