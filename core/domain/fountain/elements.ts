/** One part of a speech. */
export interface SpeechPart {
  type: 'dialogue' | 'parenthetical' | 'lyric';
  text: string;
}

export interface Speech {
  character: string;
  /** Such as "(V.O.)", or empty. */
  extension: string;
  parts: SpeechPart[];
}

export interface TitleField {
  /** In lower case, such as "draft date". */
  key: string;
  text: string;
}

/** Every `text` still holds its emphasis marks, which `parseEmphasis` reads. */
export type ElementContent =
  | { type: 'title-page'; fields: TitleField[] }
  | { type: 'scene-heading'; text: string; number: string | null }
  | { type: 'action' | 'centered' | 'lyric' | 'transition' | 'synopsis' | 'note'; text: string }
  | { type: 'speech'; speech: Speech }
  | { type: 'dual-dialogue'; left: Speech; right: Speech }
  | { type: 'section'; text: string; depth: number }
  | { type: 'page-break' };

/** `line` is where the element starts in the source, counted from 0. */
export type ScriptElement = ElementContent & { line: number };
