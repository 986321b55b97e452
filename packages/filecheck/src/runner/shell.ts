// Reads the part of the shell's language that RUN lines use: words, quotes, pipes, redirects, `&&`, `||` and `;`.
// `%s` and its like are replaced after the line is cut into words, so a file's name stays one word whatever it holds.

export interface Redirect {
  readonly descriptor: 0 | 1 | 2;
  readonly operator: '<' | '>' | '>>' | '>&';
  readonly target: string;
}

export interface Command {
  readonly words: readonly string[];
  readonly redirects: readonly Redirect[];
}

export interface Pipeline {
  /** What joins it to the pipeline before. */
  readonly after: ';' | '&&' | '||';
  readonly commands: readonly Command[];
}

/** A test that is written wrongly, or that asks for something we lack. */
export class ScriptError extends Error {
  constructor(
    message: string,
    readonly outcome: 'failed' | 'unsupported' = 'failed',
    public line?: number,
  ) {
    super(message);
  }
}

const TOKEN = /\s*(?:(&&|\|\||[|;])|([012&]?)(>>|>&|>|<)|((?:[^\s|&;<>'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+))/y;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;

function unquote(word: string): string {
  return word.replace(QUOTED, (_, escaped?: string, single?: string, double?: string) => {
    return escaped ?? single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? '';
  });
}

export function parseShell(text: string, substitute: (word: string) => string): Pipeline[] {
  if (text.includes('\0')) throw new ScriptError('a command cannot hold a NUL byte');
  let command = { words: [] as string[], redirects: [] as Redirect[] };
  let commands = [command];
  const pipelines: Pipeline[] = [{ after: ';', commands }];
  let position = 0;

  const next = (): RegExpExecArray => {
    TOKEN.lastIndex = position;
    const token = TOKEN.exec(text);
    if (!token) throw new ScriptError(`cannot read the command from here: ${text.slice(position).trim() || 'its end'}`);
    position = TOKEN.lastIndex;
    return token;
  };
  const wordOf = (token: RegExpExecArray): string => {
    if (!token[4]) throw new ScriptError(`expected a word, not ${token[0].trim()}`);
    if (/\$[({]|`/.test(token[4].replace(/\\.|'[^']*'/g, ''))) {
      throw new ScriptError(`needs a shell to expand ${token[4]}`, 'unsupported');
    }
    return substitute(unquote(token[4]));
  };

  while (position < text.trimEnd().length) {
    const token = next();
    const [, separator, descriptor, operator] = token;
    if (separator) {
      if (command.words.length === 0) throw new ScriptError(`expected a command before ${separator}`);
      command = { words: [], redirects: [] };
      if (separator === '|') commands.push(command);
      else pipelines.push({ after: separator as Pipeline['after'], commands: (commands = [command]) });
    } else if (operator) {
      const target = wordOf(next());
      if (operator === '>&' && !/^[12]$/.test(target)) throw new ScriptError('expected 1 or 2 after >&');
      const stream = operator === '<' ? 0 : descriptor === '2' ? 2 : 1;
      command.redirects.push({ descriptor: stream, operator: operator as Redirect['operator'], target });
      if (descriptor === '&') command.redirects.push({ descriptor: 2, operator: '>&', target: '1' });
    } else command.words.push(wordOf(token));
  }
  if (command.words.length === 0) throw new ScriptError('expected a command at the end of the line');
  return pipelines;
}

export function quoteWord(word: string): string {
  return /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function formatRedirect({ descriptor, operator, target }: Redirect): string {
  return `${descriptor === 2 ? '2' : ''}${operator}${operator === '>&' ? '' : ' '}${quoteWord(target)}`;
}
