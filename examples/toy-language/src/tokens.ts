import { type GiselError, type Position, SourceFile } from '@gisel/core';

const TOKEN = /(?:\s|#.*)*("[^"\n]*"|\w+|[<>=!]=|\S|$)/y;

/** The program, one token at a time. The last token is ''. */
export class Tokens {
  current = '';
  position: Position = 0;
  private readonly source: SourceFile;

  constructor(file: string, text: string) {
    this.source = new SourceFile(file, text);
    this.take();
  }

  take(): string {
    const taken = this.current;
    TOKEN.lastIndex = this.position + taken.length;
    this.current = TOKEN.exec(this.source.text)?.[1] ?? '';
    this.position = TOKEN.lastIndex - this.current.length;
    return taken;
  }

  accept(token: string): boolean {
    return this.current === token && this.take() === token;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.error(`expected '${token}'`);
  }

  match(pattern: RegExp, what: string): string {
    if (!pattern.test(this.current)) throw this.error(`expected ${what}`);
    return this.take();
  }

  name(): string {
    return this.match(/^[a-z_]/i, 'a name');
  }

  /** `item, item, ...` up to `close`. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(close)) {
      if (items.length > 0) this.expect(',');
      items.push(item());
    }
    return items;
  }

  error(message: string, position: Position = this.position): GiselError {
    return this.source.error(position, message);
  }
}
