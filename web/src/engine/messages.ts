export const FAULT = "besmc ran into a fault of its own. Your text is safe: undo the last change, or save the file.";

/** The archive of what prints a PDF. Python starts without it, and without any font. */
export const PRINTING = "printing.pack";

export interface Question {
  id: number;
  name: string;
  parameters: string;
  /** What an earlier answer needed, by name. */
  files?: Record<string, Uint8Array<ArrayBuffer>>;
}

export type Answer = { value: unknown } | { refusal: string } | { needs: string };

export type Report =
  { progress: number } | { ready: true } | { id: number; answer: Answer } | { fault: string; id: number | undefined };
