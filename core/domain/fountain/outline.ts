import type { ScriptElement, Speech } from './elements.ts';
import { withoutEmphasis } from './emphasis.ts';

interface Scene {
  heading: string;
  /** The writer's own number, or else the scene's place in the script. */
  number: string;
  line: number;
}

interface Character {
  name: string;
  speeches: number;
}

export interface Outline {
  scenes: Scene[];
  /** Whoever speaks most comes first. */
  characters: Character[];
}

export function outlineOf(elements: readonly ScriptElement[]): Outline {
  const scenes = elements
    .filter((element) => element.type === 'scene-heading')
    .map(({ text, number, line }, index) => ({
      heading: withoutEmphasis(text),
      number: number ?? String(index + 1),
      line,
    }));
  const speakers = elements.flatMap(speechesIn).map(({ character }) => character);
  return { scenes, characters: countSpeeches(speakers) };
}

function speechesIn(element: ScriptElement): Speech[] {
  if (element.type === 'dual-dialogue') return [element.left, element.right];
  return element.type === 'speech' ? [element.speech] : [];
}

/** McCOY and MCCOY are one person, listed under the first spelling. */
function countSpeeches(speakers: string[]): Character[] {
  const characters = new Map<string, Character>();
  for (const speaker of speakers) {
    const name = withoutEmphasis(speaker).replace(/\s+/g, ' ');
    const character = characters.get(name.toUpperCase()) ?? { name, speeches: 0 };
    character.speeches++;
    characters.set(name.toUpperCase(), character);
  }
  return [...characters.values()].sort((a, b) => b.speeches - a.speeches);
}
