export const dayOf = (time: number) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const momentOf = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
