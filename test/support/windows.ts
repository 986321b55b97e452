import { Toolchain } from './programs.js';
import { giselCommand } from './tools.js';
import { runOnWindows } from './wine.js';

export const MINGW = 'x86_64-w64-mingw32';
export const MSVC = 'x86_64-pc-windows-msvc';

/** Links with MinGW's gcc, and runs under Wine. */
export class WindowsToolchain extends Toolchain {
  override tripleOf() {
    return MINGW;
  }

  protected link(objects: string[]) {
    return this.make('.exe', [`${MINGW}-gcc`, '-static', ...objects]);
  }

  override execute(_: unknown, ...objects: string[]) {
    const { status, stdout } = runOnWindows([this.link(objects)]);
    if (status !== 0) throw new Error(`the program ended with ${status}\n${stdout}`);
    return stdout;
  }
}

/** Microsoft's headers and libraries are not at hand, so drivers are still gcc's, and `gisel build` links. */
export class MicrosoftToolchain extends WindowsToolchain {
  override tripleOf() {
    return MSVC;
  }

  override withGcc(_: unknown, source: string, ...flags: string[]) {
    return this.make('.o', [`${MINGW}-gcc`, '-O1', '-w', ...flags, '-c', source]);
  }

  protected override link(objects: string[]) {
    return this.make('.exe', [...giselCommand, 'build', ...objects]);
  }
}
