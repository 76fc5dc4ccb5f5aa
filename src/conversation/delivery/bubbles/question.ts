/** Latin, Spanish, full-width, Arabic, Armenian, Ethiopic and Greek question marks, and their emoji. */
const QUESTION_MARK = /[?¿？﹖︖؟՞፧\u037e‽⁇⁈⁉⸮❓❔]/u;
/** Greek is nearly always typed with a semicolon for its question mark. */
const GREEK_QUESTION = /\p{sc=Greek}\s*;/u;
/** The "?" in a URL asks nothing. */
const QUERY_MARK = /\?(?=[\w%-]+=)/g;

const ASKING_WORD = String.raw`(?:who|whose|what|when|where|which|why|how)(?:'?s|'d|'re)?(?! an?\b)`;
const AUXILIARY = String.raw`(?:am|is|are|was|were|does|did|has|can|could|will|would|shall|should|may)(?:n'?t|'t)?`;
const SUBJECT = 'i|you|u|we|they|he|she|it|that|this|there';
/** "Do it" and "have that" are orders, and "will do" and "what a day" ask nothing either. */
const OPENS_LIKE_QUESTION = new RegExp(
  String.raw`^[^\p{L}\p{N}]*(?:${ASKING_WORD}|${AUXILIARY} (?:${SUBJECT}|your|the)|` +
    String.raw`(?:do|don'?t|have|haven'?t|won'?t) (?:i|you|u|we|they)|want me to|wanna)(?![\p{L}\p{N}])`,
  'iu',
);

/** It has a question mark of any script, or opens like an English question. */
export function isQuestion(text: string): boolean {
  return (
    QUESTION_MARK.test(text.replace(QUERY_MARK, '')) ||
    GREEK_QUESTION.test(text) ||
    OPENS_LIKE_QUESTION.test(text.replaceAll('’', "'"))
  );
}
