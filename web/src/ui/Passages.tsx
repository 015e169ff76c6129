import type { LineGroup } from "../engine/python";

export const Lines = ({ lines }: Pick<LineGroup, "lines">) => (
  <ul class="lines">
    {lines.map(({ lead, text }, index) => (
      <li key={index}>
        {lead && <b>{lead}</b>} {text.trim()}
      </li>
    ))}
  </ul>
);

/** What has changed. `otherwise` is said where no rule or figure has. */
export const Passages = ({ passages, otherwise }: { passages: LineGroup[]; otherwise: string }) => (
  <>
    {passages.map(({ title, lines }, index) => (
      <section key={index} class="passage">
        {title && <h3>{title}</h3>}
        <Lines lines={lines} />
      </section>
    ))}
    {!passages.length && <p>{otherwise}</p>}
  </>
);
