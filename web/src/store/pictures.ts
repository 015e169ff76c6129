import { toBase64 } from "./bytes";

// The same figures as the command line's.
const LONGEST_SIDE = 750;
const MOST_BYTES = 50_000_000;
const MOST_PIXELS = 50_000_000;

// Of a pixel in the halved picture.
const APART = 3 / 8;

type Sides = [width: number, height: number];

/** Give a picture as it is printed: a JPEG in base64 that is upright, reduced and without metadata. */
export async function reduced(picture: Blob): Promise<string> {
  if (picture.size > MOST_BYTES) throw new Error("That picture is larger than 50 MB.");
  const bitmap = await createImageBitmap(picture).catch(() => {
    throw new Error("This browser cannot read that picture. Save it as a PNG or JPEG.");
  });
  if (bitmap.width * bitmap.height > MOST_PIXELS) throw new Error("That picture has more than 50 megapixels.");
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const sides = (by: number) =>
    [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * by))) as Sides;
  // Firefox and Safari skip pixels in a step of more than a half, which turns fine lines into moiré.
  let source: CanvasImageSource = bitmap;
  for (let half = 1 / 2; half >= scale; half /= 2) source = halved(source, sides(half));
  const { canvas } = onWhite(source, sides(scale));
  bitmap.close();
  return toBase64(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 }));
}

/** Blend four copies that are a little apart, so that each pixel is an average of sixteen. */
function halved(source: CanvasImageSource, sides: Sides): OffscreenCanvas {
  const blend = onWhite(source, sides, -APART, -APART);
  for (const [index, [x, y]] of (
    [
      [APART, APART],
      [-APART, APART],
      [APART, -APART],
    ] as const
  ).entries()) {
    blend.globalAlpha = 1 / (index + 2);
    blend.drawImage(onWhite(source, sides, x, y).canvas, 0, 0);
  }
  return blend.canvas;
}

function onWhite(source: CanvasImageSource, sides: Sides, x = 0, y = 0) {
  const context = new OffscreenCanvas(...sides).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, ...sides);
  context.drawImage(source, x, y, ...sides);
  return context;
}
