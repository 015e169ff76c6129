import { progress, restart, state } from "../engine/python";

export const Loading = () => (
  <>
    {state.value === "loading" && (
      <label class="loading">
        <progress value={0.05 + 0.85 * progress.value} />
        <span>Loading the rules…</span>
      </label>
    )}
    {state.value === "failed" && (
      <div class="banner alarm" role="alert">
        <p>The rules could not be loaded. Your files are safe. Check your connection.</p>
        <button onClick={restart}>Try again</button>
      </div>
    )}
  </>
);
