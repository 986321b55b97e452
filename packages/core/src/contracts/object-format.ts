/** A format of object files other than ELF, for one processor. Each comes from an entry point of core of its own. */
export interface ObjectFormat {
  readonly name: string;
  /** Goes before each name that the source gives, unless that starts with a byte of 1. */
  readonly globalPrefix: string;
  /** Its linkers can keep the largest of the comdats that have one name. */
  readonly comparesComdats?: boolean;
}
