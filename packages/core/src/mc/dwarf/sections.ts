import type { Section } from '../../contracts/mc-symbols.js';

export type DebugSections<S = Section> = Readonly<
  Record<`debug${'Abbrev' | 'Info' | 'Ranges' | 'Loc' | 'Line' | 'Frame'}`, S>
>;

/** DWARF's sections, which a format makes from the ends of their names. */
export const debugSections = <S>(make: (name: string) => S): DebugSections<S> => ({
  debugAbbrev: make('abbrev'),
  debugInfo: make('info'),
  debugRanges: make('ranges'),
  debugLoc: make('loc'),
  debugLine: make('line'),
  debugFrame: make('frame'),
});
