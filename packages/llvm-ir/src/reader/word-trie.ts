/** The keywords that a lexer has met, so that it knows one again by reading each character once. */

/** Real modules need about a third of this. Words that find no room are merely read more slowly. */
const MOST_NODES = 4096;

/** Property keys are interned by the engine, and so compare with string literals by address. */
const internalize = (text: string): string => Object.keys({ [text]: true })[0];

export class WordTrie {
  /** At `node << 7 | code`: the node that the character leads to, or 0. Node 0 is the root. */
  readonly edges = new Uint16Array(MOST_NODES << 7);
  /** By node: the word that ends there, or ''. */
  readonly spellings: string[] = [''];

  /** `word` must be ASCII. */
  intern(word: string): string {
    const { edges, spellings } = this;
    if (spellings.length + word.length > MOST_NODES) return word;
    let node = 0;
    for (let i = 0; i < word.length; i++) {
      node = edges[(node << 7) | word.charCodeAt(i)] ||= spellings.push('') - 1;
    }
    return (spellings[node] ||= internalize(word));
  }
}
