const PART_OF_EMOJI = /(?<=\p{Emoji})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d/u;
const LAYOUT = /\t|\r?\n/;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/u;
const SIGNS = new RegExp(`(?!${PART_OF_EMOJI.source}|${LAYOUT.source})${INVISIBLE.source}`, "gu");

/** Spells out the characters that a model reads and a person cannot see. */
export const showInvisible = (text = ""): string =>
  text.replace(SIGNS, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
