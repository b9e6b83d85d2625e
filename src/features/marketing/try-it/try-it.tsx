import { useCallback, useDeferredValue, useId, useMemo, useRef, useState, type DragEvent } from 'react';
import type { ScriptElement } from '#core/domain/fountain/elements.ts';
import { parseFountain } from '#core/domain/fountain/parse.ts';
import { PlainButton } from '#src/ui/button.tsx';
import { Notice } from '#src/ui/notice.tsx';
import type { Draft } from './draft-store.ts';
import { KeptDrafts, StorageWarning } from './kept-drafts.tsx';
import { OutlineView } from './outline-view.tsx';
import { Preview } from './preview.tsx';
import classes from './try-it.module.css';
import { useDraft, type Outcome } from './use-draft.ts';

function OutcomeNotice({ outcome, onBringBack }: { outcome: Outcome; onBringBack: (earlier: Draft) => void }) {
  if (outcome.status === 'failed') return <Notice tone="error">{outcome.message} Your text is unchanged.</Notice>;

  const opened = outcome.status === 'opened';
  const guessed = opened && outcome.guessedEncoding;
  return (
    <Notice tone={guessed ? 'warning' : 'success'}>
      {opened ? `Opened “${outcome.fileName}”. ` : 'Brought back. '}
      {guessed && 'Its encoding had to be guessed. If letters look wrong, save it as UTF-8 first. '}
      <button type="button" className="link-button" onClick={() => onBringBack(outcome.replaced)}>
        {opened ? 'Bring back the earlier text' : 'Switch to the other text'}
      </button>
    </Notice>
  );
}

const prints = ({ type }: ScriptElement) => type !== 'note' && type !== 'synopsis' && type !== 'section';

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes('Files');

export default function TryIt() {
  const { editor, initialText, view, setView, outcome, drafts, type, open, bringBack, remove, clear, save } =
    useDraft();
  const [showNotes, setShowNotes] = useState(false);
  const [dragging, setDragging] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const previewColumn = useRef<HTMLDivElement>(null);
  const editorId = useId();

  // Deferred, so that formatting a long script never delays typing.
  const { text, spot } = useDeferredValue(view);
  const elements = useMemo(() => parseFountain(text), [text]);
  const shown = useMemo(() => (showNotes ? elements : elements.filter(prints)), [elements, showNotes]);

  const jumpTo = useCallback(
    (line: number) => {
      setView((current) => ({ ...current, spot: { line, align: 'top' } }));
      const box = editor.current;
      if (!box) return;
      const offset = box.value.split('\n', line).reduce((sum, { length }) => sum + length + 1, 0);
      box.setSelectionRange(offset, offset);
      // On a phone the focus would raise the keyboard and scroll the script out of sight.
      if (matchMedia('(min-width: 900px)').matches) box.focus();
      else previewColumn.current?.scrollIntoView({ block: 'nearest' });
    },
    [editor, setView],
  );

  function onDragOver(event: DragEvent) {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setDragging(true);
  }

  function onDrop(event: DragEvent) {
    setDragging(false);
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    void open(file);
  }

  return (
    <div
      className={classes.desk}
      data-dragging={dragging || undefined}
      onDragOver={onDragOver}
      onDragLeave={() => setDragging(false)}
      onDrop={onDrop}
    >
      <div className={classes.toolbar}>
        <PlainButton size="small" onClick={() => picker.current?.click()}>
          Open a file
        </PlainButton>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            const file = target.files?.[0];
            if (file) void open(file);
            // Otherwise choosing the same file again would not count as a change.
            target.value = '';
          }}
        />
        <PlainButton size="small" variant="outline" onClick={save}>
          Save as .fountain
        </PlainButton>
        <label className={classes.toggle}>
          <input type="checkbox" checked={showNotes} onChange={({ target }) => setShowNotes(target.checked)} />
          Show notes, sections and synopses
        </label>
      </div>

      {outcome && <OutcomeNotice outcome={outcome} onBringBack={bringBack} />}
      <StorageWarning {...drafts} />

      <div className={classes.panes}>
        <div className={classes.column}>
          <label htmlFor={editorId} className={classes.caption}>
            Fountain text
          </label>
          {/* Spell checkers and writing aids may send what is typed to their makers. */}
          <textarea
            ref={editor}
            id={editorId}
            className={classes.editor}
            defaultValue={initialText}
            onInput={({ currentTarget }) => type(currentTarget)}
            spellCheck={false}
            autoComplete="off"
            data-gramm="false"
            translate="no"
          />
        </div>
        <div className={classes.column} ref={previewColumn}>
          <span className={classes.caption}>Formatted script</span>
          <Preview elements={shown} spot={spot} />
        </div>
        <OutlineView elements={elements} onJump={jumpTo} />
      </div>
      <KeptDrafts drafts={drafts} onBringBack={bringBack} onDelete={remove} onClear={clear} />
    </div>
  );
}
