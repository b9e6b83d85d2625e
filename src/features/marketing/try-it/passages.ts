import type { ScriptElement } from '#core/domain/fountain/elements.ts';

/** A scene, or a part of a long one: the unit in which the preview is redrawn. */
export interface Passage {
  /** Survives edits elsewhere in the script. */
  key: string;
  /** Changes exactly when the passage looks different. */
  signature: string;
  elements: ScriptElement[];
}

const MAX_ELEMENTS = 100;

export function splitPassages(elements: readonly ScriptElement[]): Passage[] {
  const groups: { heading: string; elements: ScriptElement[] }[] = [];
  for (const element of elements) {
    const open = groups.at(-1);
    if (element.type === 'scene-heading') groups.push({ heading: element.text, elements: [element] });
    else if (open && open.elements.length < MAX_ELEMENTS) open.elements.push(element);
    else groups.push({ heading: open?.heading ?? '', elements: [element] });
  }

  const timesSeen = new Map<string, number>();
  return groups.map((group) => {
    const occurrence = timesSeen.get(group.heading) ?? 0;
    timesSeen.set(group.heading, occurrence + 1);
    const signature = JSON.stringify(group.elements.map((element) => ({ ...element, line: 0 })));
    return { key: `${occurrence} ${group.heading}`, signature, elements: group.elements };
  });
}
