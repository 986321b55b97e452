// Cuts a compiler's output into functions, and turns each into the patterns that check it.

export interface ListedFunction {
  /** The pattern of the line that names the function. */
  readonly label: string;
  /** The same pattern tied to the start of a line, if the plain one would match something earlier. */
  readonly strictLabel: string | undefined;
  /** A pattern for each line, indented for the eye. An empty one stands for an empty line. */
  readonly patterns: readonly string[];
  /** The patterns leave out the header of the only block, so they belong within that block. */
  readonly isSingleBlock: boolean;
}

/** The customary short names for the results of some opcodes. */
const ABBREVIATIONS: Partial<Record<string, string>> = {
  CONSTANT: 'C',
  FCONSTANT: 'C',
  IMPLICIT_DEF: 'DEF',
  GLOBAL_VALUE: 'GV',
  MERGE_VALUES: 'MV',
  UNMERGE_VALUES: 'UV',
  INTRINSIC: 'INT',
  INTRINSIC_W_SIDE_EFFECTS: 'INT',
  INSERT_VECTOR_ELT: 'IVEC',
  EXTRACT_VECTOR_ELT: 'EVEC',
  SHUFFLE_VECTOR: 'SHUF',
};

const MIR_FUNCTION = /^name: +(.*?) *\n(?:(?!\.\.\.|---).*\n)*?body: +\|.*\n((?:(?: .*)?\n)*)/gm;
const MIR_DEFINITION = /^([^="]*%\d[^="]*) = (?:[a-z][\w-]* )*(?:G_)?(\w+)/;
const VIRTUAL_REGISTER = /%\d+\b/g;
const ASSEMBLY_FUNCTION = /^[ \t]*\.type[ \t]+(.+),[ \t]*@function/gm;
const END_OF_ASSEMBLY_FUNCTION = /^[ \t]*(?:(?:\.L|\$)func_end|\.(?:end|size|section)\s)|$(?![^])/gm;
const DIRECTIVE_OR_BLANK = /^\s*(?:\.\w+(?:\s|$)|$)/;

/** Text that FileCheck would take for the start of a block, as a pattern. */
function escape(text: string): string {
  return text.replace(/\{\{+|\[\[+/g, (run) => `{{${`[${run[0]}]`.repeat(run.length)}}}`);
}

/** A name as written in LLVM IR, assembly or YAML, without its quotes. */
export function unquoteName(name: string): string {
  if (name.startsWith("'")) return name.slice(1, -1).replaceAll("''", "'");
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([\da-f]{2}|.)/gi, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(parseInt(code, 16)) : code,
    );
}

/** Replaces virtual registers by variables named after their opcodes, so that renumbering does not break a test. */
function nameRegisters(lines: readonly string[]): string[] {
  const variables = new Map<string, string>();
  const counts = new Map<string, number>();
  const use = (register: string): string => variables.get(register) ?? register;
  return lines.map((line) => {
    const definition = MIR_DEFINITION.exec(line);
    if (!definition) return line.replace(VIRTUAL_REGISTER, use);
    const [, results, opcode] = definition;
    const operands = line.slice(results.length).replace(VIRTUAL_REGISTER, use);
    const stem = ABBREVIATIONS[opcode] ?? opcode.replace(/\d$/, '$&_');
    const define = (register: string): string => {
      const count = counts.get(stem) ?? 0;
      const name = `${stem}${count || ''}`;
      counts.set(stem, count + 1);
      variables.set(register, `[[${name}]]`);
      return `[[${name}:%[0-9]+]]`;
    };
    return results.replace(VIRTUAL_REGISTER, define) + operands;
  });
}

/** `before` is the output between the previous label and this one. */
function labels(label: string, before: string, ending: string): Pick<ListedFunction, 'label' | 'strictLabel'> {
  const isAmbiguous = before.replace(/[ \t]+/g, ' ').includes(label);
  return { label: escape(label), strictLabel: isAmbiguous ? `{{^}}${escape(label)}${ending}` : undefined };
}

function listMIR(output: string, isInputMIR: boolean): Map<string, ListedFunction> {
  const functions = new Map<string, ListedFunction>();
  let previous = 0;
  for (const { 1: name, 2: body, index } of output.matchAll(MIR_FUNCTION)) {
    let lines = body.trimEnd().split('\n');
    const isSingleBlock = isInputMIR && lines.filter((line) => /^ *bb\.\d/.test(line)).length === 1;
    if (isSingleBlock) lines = lines.slice(1);
    while (lines.at(0)?.trim() === '') lines.shift();
    const indent = lines.at(0)?.search(/\S/);
    const patterns = nameRegisters(lines.map(escape)).map((line, i) => {
      if (line.trim() === '') return line && '{{  $}}';
      // The pattern of a blank line must not find the blanks that end this one.
      const ending = line.endsWith(' ') && lines.at(i + 1)?.trim() === '' ? '{{ $}}' : '';
      return line.slice(indent).trimEnd() + ending;
    });
    const before = output.slice(previous, index);
    functions.set(unquoteName(name), { ...labels(`name: ${name}`, before, '{{$}}'), patterns, isSingleBlock });
    previous = output.indexOf('\n', index);
  }
  return functions;
}

function listAssembly(output: string): Map<string, ListedFunction> {
  const functions = new Map<string, ListedFunction>();
  let previous = 0;
  for (const { 1: symbol, index } of output.matchAll(ASSEMBLY_FUNCTION)) {
    const start = output.indexOf(`\n${symbol}:`, index) + 1;
    if (start === 0) continue;
    END_OF_ASSEMBLY_FUNCTION.lastIndex = start;
    const lines = output.slice(start, END_OF_ASSEMBLY_FUNCTION.exec(output)?.index).split('\n').slice(1);
    const isCode = (line: string): boolean => !DIRECTIVE_OR_BLANK.test(line);
    const patterns = lines
      .slice(lines.findIndex(isCode), lines.findLastIndex(isCode) + 1)
      .map((line) => (line.trim() === '' ? line && '{{ $}}' : escape(line.trimEnd())))
      .map((line) => line && ` ${line.replace(/[ \t]+/g, (_, at) => (at === 0 ? '  ' : ' '))}`);
    const name = unquoteName(symbol).replace(/^(?:\.L|\$)/, '');
    functions.set(name, { ...labels(`${symbol}:`, output.slice(previous, start), ''), patterns, isSingleBlock: false });
    previous = start + symbol.length;
  }
  return functions;
}

/** The functions in MIR or assembly, by name. */
export function listFunctions(output: string, isInputMIR: boolean): Map<string, ListedFunction> {
  return output.startsWith('---') ? listMIR(output, isInputMIR) : listAssembly(output);
}
