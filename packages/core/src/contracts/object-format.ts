/** A format of object files other than ELF, for one processor. Each comes from an entry point of core of its own. */
export interface ObjectFormat {
  readonly name: string;
  /** Goes before each name that the source gives, unless that starts with a byte of 1. */
  readonly globalPrefix: string;
}
