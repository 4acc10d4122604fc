// Formats a slider's number, and parses it as people type it.

/** With the control's own decimals, unless those would hide part of the value. */
export function spellNumber(value: number, decimals: number): string {
    const tidy = Number(value.toPrecision(12));
    const fixed = tidy.toFixed(decimals);
    return Number(fixed) === tidy ? fixed : String(tidy);
}

const PLAIN: RegExp = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** In threes, or as in India. */
const COMMA_GROUPS: RegExp = /^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$/;
const POINT_GROUPS: RegExp = /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/;

const plain = (text: string): number => (PLAIN.test(text) ? Number(text) : NaN);

/**
 * A comma may be the decimal mark, or stand between thousands. Where it could be either, as in 80,000, the user's
 * language decides, unless only the other reading lies within the slider's range.
 */
export function readNumber(
    typed: string,
    { min, max }: { min: number; max: number },
    language: string,
): number | { problem: string } {
    const text = typed.normalize("NFKC").replace("−", "-").replace(/(?<=\d)[\s'’_](?=\d{3})/g, "").trim();
    const asDecimal = plain(text.replace(",", "."));
    const asGrouped = COMMA_GROUPS.test(text) ? Number(text.replaceAll(",", "")) : NaN;
    if (!Number.isNaN(asDecimal + asGrouped)) {
        const hasDecimalComma = (0.5).toLocaleString(language).includes(",");
        const [usual, other] = hasDecimalComma ? [asDecimal, asGrouped] : [asGrouped, asDecimal];
        const fits = (value: number): boolean => value >= min && value <= max;
        return fits(usual) || !fits(other)
            ? usual
            : { problem: `${typed} could be ${asGrouped} or ${asDecimal}. Type the one that you mean.` };
    }
    const asPointGrouped = POINT_GROUPS.test(text) ? Number(text.replaceAll(".", "").replace(",", ".")) : NaN;
    return (
        [asDecimal, asGrouped, asPointGrouped].find(Number.isFinite) ?? {
            problem: `“${typed}” is not a number. Type one such as 0.5 or 2e-3.`,
        }
    );
}
