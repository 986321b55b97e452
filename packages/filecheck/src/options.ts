/** FileCheck's flags. */
export interface FileCheckOptions {
  /** The names that diagnostics give to the two texts. */
  readonly checkFile?: string;
  readonly inputFile?: string;
  /** `CHECK` unless given. */
  readonly checkPrefixes?: readonly string[];
  /** `COM` and `RUN` unless given. */
  readonly commentPrefixes?: readonly string[];
  /** Each is `NAME=text` or `#%FORMAT,NAME=EXPRESSION`, as after `-D`. */
  readonly defines?: readonly string[];
  /** Patterns that must not occur before, between or after the matches. */
  readonly implicitCheckNot?: readonly string[];
  readonly matchFullLines?: boolean;
  readonly strictWhitespace?: boolean;
  readonly ignoreCase?: boolean;
  /** Forget, at each label, the variables whose names do not begin with `$`. */
  readonly enableVarScope?: boolean;
  readonly allowEmpty?: boolean;
  readonly allowUnusedPrefixes?: boolean;
  readonly allowDeprecatedDagOverlap?: boolean;
  /** 1 also reports matches; 2 also the matches that were passed over, and what was rightly absent. */
  readonly verbosity?: 0 | 1 | 2;
  /** When the report lists the input: `fail` unless given. */
  readonly dumpInput?: 'always' | 'fail' | 'never';
  /** Which lines it lists: `all` if it is always listed, and otherwise `error`, unless given. */
  readonly dumpInputFilter?: 'all' | 'annotation-full' | 'annotation' | 'error';
  /** How many lines it lists around those: 5 unless given. */
  readonly dumpInputContext?: number;
  /** Colour the report with ANSI codes. */
  readonly color?: boolean;
}
