import type { InputFile } from './reader.js';

/** The triple says what the program is for: `x86_64-linux-gnu`, `aarch64-linux-gnu` or `x86_64-w64-mingw32`. */
export type FindLibrary = (name: string, triple: string) => InputFile | undefined;

export interface LinkOptions {
  /**
   * Shared libraries, by the names that `-l` takes. The C library and `m` need not be named, nor `gcc_s` on Linux and
   * `kernel32` on Windows.
   */
  readonly libraries?: readonly string[];
  /**
   * Gives the file of a library; `systemLibraries` from `@gisel/link/system` makes one such function. Without it, or
   * where it gives nothing, the linker goes by its own lists of those that need not be named.
   */
  readonly findLibrary?: FindLibrary;
  /** Folders in which a program for Linux looks for its libraries when it starts, before the system's. */
  readonly runPaths?: readonly string[];
}
