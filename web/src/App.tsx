import { useEffect } from "preact/hooks";
import { route } from "./routes";
import { Home } from "./screens/Home";
import { Arriving } from "./screens/Arriving";
import { Deleting } from "./screens/Deleting";
import { NewSheet } from "./screens/NewSheet";
import { Banners, Passing } from "./screens/Notices";
import { Primer } from "./screens/Primer";
import { Questions } from "./screens/Questions";
import { Workbench } from "./screens/Workbench";
import { campaignOver, files } from "./store/folders";
import { isReadOnly } from "./store/origins";
import { isLoaded } from "./store/shelf";
import { Watch } from "./table/Watch";

function Screen() {
  const [screen, first = "", second] = route.value;
  const file = files.value.find(({ id }) => id === (screen === "new" ? second : first));
  useEffect(() => scrollTo(0, 0), [screen, first, second]);
  if (!isLoaded.value) return null;
  if (screen === "link") return <Arriving key={first} fragment={first} />;
  if (screen === "new") return <NewSheet key={second} kind={first === "npc" ? "npc" : "character"} campaign={file} />;
  const campaign = file && (screen === "primer" || isReadOnly(file)) && campaignOver(file);
  if (campaign) return <Primer key={campaign.id} campaign={campaign} />;
  if (screen === "edit" && file) return <Workbench key={file.id} file={file} tab={second} />;
  return <Home />;
}

export const App = () =>
  route.value[0] === "watch" ? (
    <Watch />
  ) : (
    <>
      <Banners />
      <Screen />
      <Questions />
      <Deleting />
      <Passing />
    </>
  );
