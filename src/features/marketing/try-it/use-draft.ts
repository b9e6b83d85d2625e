import { useRef, useState } from 'react';
import { saveFile } from '#src/ui/save-file.ts';
import type { Spot } from './preview.tsx';
import { SAMPLE } from './sample.ts';

export interface Draft {
  text: string;
  fileName: string;
}

export type Outcome =
  | { status: 'opened'; fileName: string; guessedEncoding: boolean; replaced: Draft }
  | { status: 'restored'; replaced: Draft }
  | { status: 'failed'; message: string };

/** Outlives the component, so that a look at another page loses nothing. It is never stored or sent. */
let kept: Draft = { text: SAMPLE, fileName: 'script.fountain' };

/**
 * The text being written. The text box owns it, and React follows: a controlled box would have
 * the whole script written back into the page on every key.
 */
export function useDraft() {
  const editor = useRef<HTMLTextAreaElement>(null);
  const latestOpen = useRef<File>(null);
  const [initialText] = useState(kept.text);
  const [view, setView] = useState<{ text: string; spot: Spot }>({
    text: initialText,
    spot: { line: 0, align: 'top' },
  });
  const [outcome, setOutcome] = useState<Outcome | null>(null);

  function follow({ value, selectionStart }: HTMLTextAreaElement) {
    kept = { ...kept, text: value };
    setView({ text: value, spot: { line: value.slice(0, selectionStart).split('\n').length - 1, align: 'nearest' } });
  }

  function replace(draft: Draft) {
    if (!editor.current) return;
    kept = draft;
    editor.current.value = draft.text;
    editor.current.setSelectionRange(0, 0);
    editor.current.scrollTop = 0;
    follow(editor.current);
  }

  async function open(file: File) {
    latestOpen.current = file;
    try {
      // Loaded on demand: it brings chardet's tables of languages with it.
      const { readScriptFile } = await import('#core/domain/fountain/read-script-file.ts');
      const { text, encoding } = await readScriptFile(file);
      if (latestOpen.current !== file) return;
      setOutcome({
        status: 'opened',
        fileName: file.name,
        guessedEncoding: !encoding.startsWith('utf-') && /\P{ASCII}/u.test(text),
        replaced: kept,
      });
      replace({ text, fileName: file.name });
    } catch (error) {
      const message = error instanceof Error ? error.message : `“${file.name}” could not be read.`;
      if (latestOpen.current === file) setOutcome({ status: 'failed', message });
    }
  }

  /** Swaps the current and the replaced text, so that neither is lost. */
  function bringBack(earlier: Draft) {
    setOutcome({ status: 'restored', replaced: kept });
    replace(earlier);
    editor.current?.focus();
  }

  const save = () =>
    saveFile(`${kept.fileName.replace(/\.[^.]*$/, '')}.fountain`, kept.text, 'application/octet-stream');

  return { editor, initialText, view, setView, outcome, follow, open, bringBack, save };
}
