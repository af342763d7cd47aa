"""An English answer's content words, with one spelling for each number, date and unit."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from bench.scoring.words import normalized, stem, words

FUNCTION_WORDS = words(
    "a an the and or of to in on at by for with from as is are was were be been being it its he she they his her "
    "their him them i my me we our you your s that this these those has have had do does did about around "
    "approximately also very some o clock"
)
HEDGES = set(
    words("maybe perhaps possibly probably presumably likely either might may could would guess guessing alternatively")
)
# Remarks that can stand alone between commas without naming anything.
ASIDES = set(
    words(
        "yes yeah yep no sure ok okay well oh ah hmm hi hello hey sorry thanks please right correct true course indeed "
        "actually apparently certainly clearly definitely exactly honestly obviously originally currently recently "
        "specifically mostly mainly usually really sadly luckily unfortunately fortunately naturally absolutely "
        "easy great good nice again anyway still too though however but so now today yet just only remember answer "
        "earlier later previously understood most"
    )
)
MONTHS = [name.lower() for name in calendar.month_name[1:]]
WEEKDAYS = [name.lower() for name in calendar.day_name]
_CARDINALS = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = words("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
_ORDINALS += [f"{word}th" for word in _CARDINALS[13:20]] + ["twentieth"]
_VALUES = dict(zip(_CARDINALS, [*range(20), *range(20, 100, 10)], strict=True))
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPOKEN_TIME = re.compile(rf"(?i)\b({'|'.join(_CARDINALS[1:13])})[ -](fifteen|thirty|forty[ -]five)\b(?!-)")
_HOURS = re.compile(
    rf"(?i)(?<![\w.-])(?P<count>half an|an|[0-9]{{1,2}}(?:\.[0-9]+)?|{'|'.join(_CARDINALS[1:13])})"
    r"(?: and a half)? hours?\b(?: and a half)?"
)
_MINUTE_WORDS = {"min", "mins", "minute", "minutes"}
_MINUTES = {"fif": 15, "thi": 30, "for": 45}  # of a spoken time, by their first three letters
_SYMBOLS = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "%": "percent", "°": "degree"}
_SHORT_FORMS = {
    **{month[:3]: month for month in MONTHS},
    **{day[:3]: day for day in WEEKDAYS[:5]},  # "sat" and "sun" are words of their own
    **{word: str(n) for n, word in enumerate(_ORDINALS, 1)},
    **dict(
        pair.split("=")
        for pair in (
            "sept=september once=1 twice=2 sec=seconds min=minute mins=minute h=hour hr=hour hrs=hour wk=week "
            "wks=week yr=year yrs=year km=kilometer mi=mile cm=centimeter mm=millimeter ft=feet foot=feet "
            "kg=kilogram kilo=kilogram kilos=kilogram g=gram lb=pound lbs=pound oz=ounce l=liter ml=milliliter "
            "mg=milligram usd=dollar eur=euro gbp=pound dr=doctor tv=television grandma=grandmother "
            "grandpa=grandfather mom=mother mum=mother dad=father kids=children bike=bicycle fall=autumn grey=gray "
            "ave=avenue rd=road apt=apartment dept=department prof=professor vet=veterinarian math=mathematics "
            "maths=mathematics couch=sofa fridge=refrigerator movie=film went=go bought=buy ran=run took=take"
        ).split()
    ),
}

# Words that exclude one another: naming the wrong one makes an answer wrong, however much else agrees.
RIVAL_WORDS = [
    MONTHS,
    WEEKDAYS,
    words("minute hour day week month year"),
    words("dollar euro pound yen percent"),
    words("milligram gram kilogram ounce pound milliliter liter"),
    words("millimeter centimeter meter kilometer inch feet mile"),
    words("celsius fahrenheit"),
    words("before after"),
    words("am pm"),
]


def is_number(word: str) -> bool:
    return word.lower() in _VALUES or any(map(str.isdigit, word))


def spelt_like(text: str, model: str) -> str:
    """Rewrites the initials (UK), split words (wood carving) and hours that `model` has in another form."""
    theirs = [word for word in words(model) if word not in ("of", "the", "and")]
    initials = "".join(word[0] for word in theirs)

    def written_out(short: re.Match[str]) -> str:
        start = initials.find(short[0].replace(".", "").lower())
        return short[0] if start < 0 else " ".join(theirs[start : start + len(short[0].replace(".", ""))])

    text = re.sub(r"\b(?![AP]\.?M\b)(?:[A-Z]\.?){2,5}(?!\w)", written_out, text)
    if _MINUTE_WORDS & {*theirs} and "hour" not in model and not _MINUTE_WORDS & {*words(text)}:
        text = _HOURS.sub(_in_minutes, text)
    for first, second in pairwise(words(text)):
        if first + second in theirs and not (first + second).isdigit():
            text = re.sub(rf"(?i)\b{re.escape(first)}[ -]{re.escape(second)}\b", first + second, text)
    return text


def _in_minutes(duration: re.Match[str]) -> str:
    count = duration["count"].lower()
    hours = float({**_VALUES, "an": 1, "half an": 0.5}.get(count, count)) + 0.5 * ("and a half" in duration[0].lower())
    return f"{hours * 60:.0f} minutes"


def content_words(text: str) -> set[str]:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))  # accents
    spelt = _plain_numbers(_plain_units(_plain_times(text)))
    return {_canonical(word) for word in spelt.split() if word not in FUNCTION_WORDS}


def _plain_times(text: str) -> str:
    """Clock times become "7:30 pm", spans "1.5 hour" and dates "07 May 2023"."""
    text = re.sub(r"\b(1[3-9]|2[0-3]):(\d\d)\b", lambda time: f"{int(time[1]) - 12}:{time[2]} pm", text)
    text = re.sub(r"(?i)\bevery other\b", "every two", text)
    text = re.sub(r"(?i)\b(?:an?|one) (hour|day|week|month|year) and a half\b", r"1.5 \1", text)
    text = _SPOKEN_TIME.sub(lambda time: f"{_VALUES[time[1].lower()]}:{_MINUTES[time[2][:3].lower()]}", text)
    text = re.sub(r"(?i)\b(half|quarter) past (\w+)", _clock_time, text)
    return re.sub(
        r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b", lambda d: f"{d[3]} {calendar.month_name[int(d[2])]} {d[1]}", text
    )


def _plain_units(text: str) -> str:
    """Each unit, scale and symbol becomes a word of its own: 5km, 5k and $5."""
    text = re.sub(r"(?<=\d)[kK]\b", " thousand", re.sub(r"(?<=\d)M\b", " million", text))
    text = re.sub(r"(?i)\b([ap])\.m\b", r"\1m", re.sub(r"(?i)(?<=\d)([ap]m|k[gm]|[cm]m|m[gl]|min|h|g)\b", r" \1", text))
    text = text.replace("°C", "° celsius").replace("°F", "° fahrenheit")
    return re.sub(r"[$€£¥%°]", lambda symbol: f" {_SYMBOLS[symbol[0]]} ", normalized(text))


def _plain_numbers(text: str) -> str:
    """Numbers become numerals, with a sign for "minus" and "below zero"."""
    spelt = " ".join(_with_numerals(words(text)))
    spelt = re.sub(r"(?<!\S)([\d.]+)( degrees?)?( celsius| fahrenheit)? below (?:0|freezing)(?!\S)", r"-\1\2\3", spelt)
    return re.sub(r"\b(?:minus|negative) (?=\d)", "-", spelt)


def _clock_time(past: re.Match[str]) -> str:
    return f"{_VALUES.get(past[2].lower(), past[2])}:{30 if past[1].lower() == 'half' else 15}"


def _canonical(word: str) -> str:
    word = re.sub(r"^0?(-?\d+|\d:\d\d)(st|nd|rd|th|:00|\.0+)?$", r"\1", _SHORT_FORMS.get(word, word))
    return stem(re.sub(r"(?<=\w{3})our(?=s?$|ite)", "or", re.sub(r"tre(?=s?$)", "ter", word)))


def _with_numerals(text: list[str]) -> Iterator[str]:
    """Joins the words of a number: "four hundred and twenty", "1.2 million", "two and a half"."""
    total = part = Decimal(0)
    reading = False
    for word in [*text, ""]:
        value = Decimal(word) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", word) else None
        if word in _SCALES:
            part, reading = (part or Decimal(1)) * _SCALES[word], True
            if _SCALES[word] > 100:
                total, part = total + part, Decimal(0)
        elif reading and word in ("and", "a", "half"):
            part += Decimal("0.5") if word == "half" else 0
        elif reading and word in _VALUES and part % (10 if _VALUES[word] < 10 else 100) == 0 and part != 10:
            part += _VALUES[word]
        else:
            if reading:
                yield f"{(total + part).normalize():f}"
            value = Decimal(_VALUES[word]) if word in _VALUES else value
            total, part, reading = Decimal(0), value or Decimal(0), value is not None
            if word and not reading:
                yield word
