// Bodies of small functions, by name. Each reads %a and %b from memory at %m, and leaves its answer at %out.
export const INT_PREDICATES = 'eq ne slt sle sgt sge ult ule ugt uge'.split(' ');

export const answer = (type: string, value: string) => [`%r = ${value}`, `store ${type} %r, ptr %out`];

export function caseList() {
  const cases = new Map<string, string>();

  function add(name: string, type: string, ...lines: string[]) {
    const head = [
      `%a = load ${type}, ptr %m`,
      '%second = getelementptr i64, ptr %m, i32 1',
      `%b = load ${type}, ptr %second`,
    ];
    cases.set(name, [...head, '%out = getelementptr i64, ptr %m, i32 2', ...lines, 'ret void'].join('\n'));
  }

  function addConsumers(name: string, type: string, condition: string) {
    const test = `%c = ${condition}`;
    add(`${name} value`, type, test, ...answer('i32', 'zext i1 %c to i32'));
    add(
      `${name} branch`,
      type,
      test,
      'br i1 %c, label %t, label %f',
      't:',
      'store i32 1, ptr %out',
      'br label %f',
      'f:',
    );
    add(`${name} select`, type, test, ...answer('i32', 'select i1 %c, i32 5, i32 -9'));
    for (const float of ['float', 'double']) {
      add(`${name} select ${float}`, type, test, ...answer(float, `select i1 %c, ${float} 1.5, ${float} -0.125`));
    }
  }

  return { cases, add, addConsumers };
}
