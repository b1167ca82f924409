const INVISIBLE = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const PART_OF_EMOJI = /(?<=\p{Emoji})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d/u;
const LAYOUT = /\t|\r?\n/;
const INVISIBLE_IN_PROSE = new RegExp(`(?!${PART_OF_EMOJI.source}|${LAYOUT.source})${INVISIBLE.source}`, "gu");

const spelt = (sign: string): string => `\\u{${sign.codePointAt(0)?.toString(16)}}`;

/** For a diff, where lines that differ must look different. */
export const showEveryInvisible = (line: string): string => line.replace(INVISIBLE, spelt);

/** Spells out the characters that a model reads and a person cannot see. Emoji and layout stay. */
export const showInvisible = (text = ""): string => text.replace(INVISIBLE_IN_PROSE, spelt);
