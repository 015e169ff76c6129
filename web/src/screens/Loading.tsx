import { arriving } from "../engine/connection";
import { progress, restart, state } from "../engine/python";

// What is left after the download is the time that Python takes to start.
const DOWNLOAD_SHARE = 0.95;

const Bar = ({ what, share }: { what: string; share: number }) => (
  <label class="loading">
    <progress value={share} />
    <span>{`Loading ${what}… ${Math.round(100 * share)}%`}</span>
  </label>
);

export function Loading() {
  if (state.value === "loading") return <Bar what="the rules" share={DOWNLOAD_SHARE * progress.value} />;
  const [first] = arriving.value.values();
  if (state.value === "ready") return first ? <Bar {...first} /> : null;
  return (
    <div class="banner alarm" role="alert">
      <p>
        The rules could not be loaded. Your files are safe.{" "}
        {"WebAssembly" in window
          ? "Check your connection."
          : "This browser has WebAssembly turned off, as an iPhone does in Lockdown Mode. Allow it for this site."}
      </p>
      <button onClick={restart}>Try again</button>
    </div>
  );
}
