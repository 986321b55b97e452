// Finds the DLLs that a program may use.
import { missingLibrary } from '../errors.js';
import { type Library, describedLibrary } from '../library.js';
import type { Totals } from '../limits.js';
import type { FindLibrary } from '../options.js';
import { type InputFile, isModuleDefinition } from '../reader.js';
import { readDll, readModuleDefinition } from './dll.js';
import { KERNEL32, UCRT } from './system-dlls.js';

/** What toolchains call the parts of the C runtime, which every program has here. */
const C_RUNTIME =
  /^(c|m|gcc|gcc_s|mingw32|mingwex|ucrtbase|(lib)?(ucrt|vcruntime)d?|libcmtd?|msvcrtd?|oldnames|uuid)$/i;

/** POSIX's names, which the C runtime has with an underscore. */
const UNDERSCORED = `access chdir chmod chsize close creat dup dup2 execl execlp execv execve execvp fdopen filelength
  fileno getch getcwd getpid hypotf isatty itoa j0 j1 jn kbhit lseek ltoa memccpy mkdir mktemp open pclose popen putenv
  read rmdir setmode strdup stricmp strlwr strnicmp strupr swab tempnam tzset umask unlink wcsdup wcsicmp write y0 y1 yn`;
/** Those that take 64-bit times. */
const TIMED = 'time ctime difftime gmtime localtime mktime timespec_get utime';

/** What headers and import libraries would have renamed. */
// prettier-ignore
const RENAMED: readonly (readonly [name: string, exported: string])[] = [
  ...UNDERSCORED.split(/\s+/).map((name) => [name, `_${name}`] as const),
  ...TIMED.split(' ').map((name) => [name, `_${name}64`] as const),
  ...['strtod', 'strtof', 'wcstod', 'wcstof'].map((name) => [`__mingw_${name}`, name] as const),
  ...Object.entries({
    atexit: '_crt_atexit', at_quick_exit: '_crt_at_quick_exit', _setjmp: '__intrinsic_setjmp', _setjmpex: '__intrinsic_setjmpex',
    stat: '_stat64i32', fstat: '_fstat64i32', strcasecmp: '_stricmp', strncasecmp: '_strnicmp', __strtod: 'strtod',
  }),
];

function cRuntime(): Library {
  const library = describedLibrary('ucrtbase.dll', [[undefined, UCRT]]);
  const renamed = RENAMED.flatMap(([alias, name]) => {
    const entry = library.exports.get(name);
    return entry ? [[alias, { ...entry, name }] as const] : [];
  });
  return { ...library, exports: new Map([...library.exports, ...renamed]) };
}

/** They never change, and reading them would be most of a small link. */
let systemLibraries: Library[] | undefined;

export const readLibrary = (file: InputFile, totals: Totals): Library =>
  isModuleDefinition(file.name) ? readModuleDefinition(file, totals) : readDll(file, totals);

/** Each list is in the order in which it is searched. */
export function findLibraries(
  names: readonly string[],
  find: FindLibrary | undefined,
  totals: Totals,
): Record<'named' | 'implied', Library[]> {
  const load = (name: string): Library | Library[] => {
    const file = find?.(name, 'x86_64-w64-mingw32');
    if (file) return readLibrary(file, totals);
    if (/^kernel32$/i.test(name)) return [];
    throw missingLibrary(name, `give ${name}.dll, or a module-definition file ${name}.def that lists its exports`);
  };
  return {
    named: [...new Set(names)].filter((name) => !C_RUNTIME.test(name)).flatMap(load),
    implied: (systemLibraries ??= [cRuntime(), describedLibrary('kernel32.dll', [[undefined, KERNEL32]])]),
  };
}
