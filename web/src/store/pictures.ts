import { toBase64 } from "./bytes";

// The same figures as the command line's.
const LONGEST_SIDE = 750;
const MOST_BYTES = 50_000_000;
const MOST_PIXELS = 50_000_000;

/** Give a picture as it is printed: a JPEG in base64 that is upright, reduced and without metadata. */
export async function reduced(picture: Blob): Promise<string> {
  if (picture.size > MOST_BYTES) throw new Error("That picture is larger than 50 MB.");
  const bitmap = await createImageBitmap(picture).catch(() => {
    throw new Error("This browser cannot read that picture. Save it as a PNG or JPEG.");
  });
  if (bitmap.width * bitmap.height > MOST_PIXELS) throw new Error("That picture has more than 50 megapixels.");
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const drawn = (source: CanvasImageSource, by: number) =>
    onWhite(source, Math.max(1, Math.round(bitmap.width * by)), Math.max(1, Math.round(bitmap.height * by)));
  // Firefox and Safari skip pixels in a step of more than a half, which turns fine lines into moiré.
  let source: CanvasImageSource = bitmap;
  for (let half = 1 / 2; half > scale; half /= 2) source = drawn(source, half);
  const canvas = drawn(source, scale);
  bitmap.close();
  return toBase64(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 }));
}

function onWhite(source: CanvasImageSource, width: number, height: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, width, height);
  return canvas;
}
