// vite.config.ts makes these.
declare module "*?download" {
  const file: import("./download").SiteFile;
  export default file;
}
