import { href } from "../routes";
import { followLink } from "../store/arrivals";
import { Waiting } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";
import { Frame } from "./Frame";

export function Arriving({ fragment }: { fragment: string }) {
  const { error } = useAnswer(() => followLink(fragment), []);
  return (
    <Frame title={error ? "This link cannot be opened" : "Opening a link"}>
      <Waiting error={error} />
      {error && (
        <a class="button" href={href()}>
          Go to the start
        </a>
      )}
    </Frame>
  );
}
