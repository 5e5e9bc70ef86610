import type { VNode } from 'preact';
import { withSeparators } from '../../../base/text.ts';
import { LEVELS } from '../document/log.ts';
import type { Levels } from '../document/rows.ts';
import type { Level, LevelCount } from '../types.ts';

const LABELS: Record<Level, string> = { error: 'Error', warn: 'Warn', info: 'Info', debug: 'Debug', none: 'No level' };

interface LevelFilterProps {
  counts: LevelCount[];
  chosen: Levels;
  onChange(chosen: Levels): void;
}

/** A chosen level stays on offer when a refresh leaves it no lines, so that it can be let go. */
export function LevelFilter({ counts, chosen, onChange }: LevelFilterProps): VNode | null {
  const entries = new Map(counts.map((count) => [count.level, count.entries]));
  const offered = LEVELS.filter((level) => entries.has(level) || chosen.includes(level));
  if (offered.length < 2 && chosen.length === 0) return null;
  return (
    <fieldset class="row code-levels" aria-label="Show only these levels">
      {offered.map((level) => (
        <button
          key={level}
          type="button"
          class="button"
          data-tone={level}
          aria-pressed={chosen.includes(level)}
          onClick={() => onChange(LEVELS.filter((each) => chosen.includes(each) !== (each === level)))}
        >
          {LABELS[level]} <span>{withSeparators(entries.get(level) ?? 0)}</span>
        </button>
      ))}
    </fieldset>
  );
}
