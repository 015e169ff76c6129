// What test_engines.py puts into a page: a way to find a control by its name, and a stand-in for downloads.
() => {
  if (window.tapping) return;
  const ROLES = {
    button: "button, a",
    textbox: "input:not([type]), input[type=text], textarea",
    file: "input[type=file]",
    status: "output, [role=status]",
  };
  const nameOf = (each) =>
    (each.getAttribute("aria-label") ?? each.labels?.[0]?.textContent ?? each.textContent).trim();
  const blobs = new Map();
  const createObjectURL = URL.createObjectURL.bind(URL);
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  // Only Playwright can tell where a real download went.
  HTMLAnchorElement.prototype.click = function () {
    const reader = new FileReader();
    reader.onload = () => tapping.downloads.push([this.download, reader.result.split(",")[1]]);
    reader.readAsDataURL(blobs.get(this.href));
  };
  addEventListener("error", (event) => tapping.faults.push(event.message));
  addEventListener("unhandledrejection", (event) => tapping.faults.push(String(event.reason)));

  window.tapping = {
    downloads: [],
    faults: [],
    /** Give the control, marked for a driver to act on. A name may go on with a line of small print. */
    find(role, name) {
      const top = [...document.querySelectorAll("dialog[open]")].at(-1);
      const usable = [...((role !== "status" && top) || document).querySelectorAll(ROLES[role])].filter(
        (each) => role === "file" || (each.getClientRects().length && each.getAttribute("aria-disabled") !== "true"),
      );
      const found =
        usable.findLast((each) => nameOf(each) === name) ??
        usable.find((each) => each.matches(":has(small), [type=file]") && nameOf(each).startsWith(name));
      document.querySelector("[data-found]")?.removeAttribute("data-found");
      found?.setAttribute("data-found", "");
      if (role !== "status") found?.scrollIntoView({ block: "center" });
      return found;
    },
  };
};
