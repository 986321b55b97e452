/** The text as a template literal on short lines. The line breaks are escaped, so they add nothing to a bundle. */
export const wrapped = (text) => `\`${text.replace(/.{1,110}(?: |$)|.{112}/g, '\\\n$&')}\``;
