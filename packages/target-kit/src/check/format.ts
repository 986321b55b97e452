import type { Finding, FindingKind, Report } from './finding.js';

const HEADINGS: Readonly<Record<FindingKind, string>> = {
  part: 'Parts that are missing',
  legality: 'Cannot be legalized',
  banks: 'Legal, but has no register bank',
  selection: 'Legal, but has no pattern',
  move: 'Cannot be copied or spilled',
  frame: 'Frames that cannot be built',
  'no-syntax': 'Has no syntax',
  'no-encoding': 'Has no encoding',
  failure: 'Fails in another way',
  cycle: 'Rules that cycle',
  'idle-rule': 'Rules that never apply',
  encoding: 'Encodings that clash or are malformed',
  'stale-omission': 'Omissions that are no longer needed',
};

const MOST_CASES = 3;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function formatFinding({ subject, cases, advice }: Finding, verbose: boolean): string[] {
  const shown = verbose ? cases : cases.slice(0, MOST_CASES);
  const rest = cases.length > shown.length ? [`and ${cases.length - shown.length} more`] : [];
  return [`  ${subject}`, ...[...shown, ...rest, `fix: ${advice}`].map((line) => `    ${line}`)];
}

export interface ReportFormat {
  /** Gives every case of each finding, and the reason for each omission. */
  readonly verbose?: boolean;
}

export function formatReport(
  { title, trials, findings, notes, omitted }: Report,
  { verbose = false }: ReportFormat = {},
): string {
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = findings.filter((each) => each.kind === kind).flatMap((each) => formatFinding(each, verbose));
    return lines.length > 0 ? [`${heading}:`, ...lines, ''] : [];
  });
  if (verbose && omitted.length > 0) {
    sections.push(
      'Left out on purpose:',
      ...omitted.map(({ because, cases }) => `  ${because} (${counted(cases, 'case')})`),
      '',
    );
  }
  const declared = omitted.reduce((sum, { cases }) => sum + cases, 0);
  const totals = `${title}: ${counted(findings.length, 'finding')} in ${counted(trials, 'trial')}; ${counted(declared, 'case')} left out on purpose`;
  const hint =
    findings.length > 0
      ? ["To accept one, add { of: [G.OPCODE or 'name'], because: '...' } to the target's checking.omissions."]
      : [];
  return [...sections, ...notes, totals, ...hint, ''].join('\n');
}
