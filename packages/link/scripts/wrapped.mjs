/** Words on lines that each start with a line break and `indent`. */
export const wrapped = (words, indent) => words.join(' ').replace(/(.{1,110})(?: |$)/g, `\n${indent}$1`);
