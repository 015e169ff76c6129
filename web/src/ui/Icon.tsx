const PATHS = {
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h4",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  link: "M10 14l4-4M8 11l-3 3a3.5 3.5 0 005 5l3-3M16 13l3-3a3.5 3.5 0 00-5-5l-3 3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  folder: "M3 6h6l2 3h10v10H3z",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4M9 12h6M9 16h4",
  flag: "M5 21V4h13l-3 4 3 4H5",
  build: "M4 7h9M19 7h1M4 17h1M11 17h9M13 4h4v6h-4zM7 14h4v6H7z",
  write: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  sheet: "M6 3h8l5 5v13H6zM10 12h5M10 16h5",
  grip: "M9 6h.1M15 6h.1M9 12h.1M15 12h.1M9 18h.1M15 18h.1",
  picture: "M4 4h16v16H4zM12 7.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM7 20a5 5 0 0110 0",
  play: "M4 4h16v16H4zM8.5 8.5h.2M15.5 15.5h.2M12 12h.2",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
