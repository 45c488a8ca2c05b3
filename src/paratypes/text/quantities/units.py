"""Units of measurement and currencies, and their names in text."""

from collections import defaultdict

from paratypes.text.quantities.quantity import Unit
from paratypes.text.quantities.tokens import PhraseTable, Tokens, split_words

NUMBER = Unit("number")
ORDINAL = Unit("ordinal")
FRACTION = Unit("ratio", "fraction")
DAY_SECONDS = 86_400
YEAR_SECONDS = 365.25 * DAY_SECONDS

# Names are separated by commas and "+" is an optional plural. A repeated name is ambiguous.
_FACTORS: dict[str, dict[str, float]] = {
    "length": {
        "metre+,meter+,m": 1,
        "kilometre+,kilometer+,km+": 1e3,
        "centimetre+,centimeter+,cm": 1e-2,
        "millimetre+,millimeter+,mm": 1e-3,
        "micrometre+,micrometer+,micron+,µm,μm": 1e-6,
        "nanometre+,nanometer+,nm": 1e-9,
        "mile+,mi": 1609.344,
        "nautical mile+": 1852,
        "yard+,yd+": 0.9144,
        "foot,feet,ft": 0.3048,
        "inch,inches": 0.0254,
    },
    "area": {"hectare+,ha": 1e4, "acre+": 4046.8564224},
    "volume": {
        "litre+,liter+,l": 1e-3,
        "millilitre+,milliliter+,ml,cc": 1e-6,
        "centilitre+,centiliter+,cl": 1e-5,
        "gallon+,gal": 3.785412e-3,
        "gallon+,imperial gallon+": 4.54609e-3,
        "pint+": 5.68261e-4,
        "pint+,us pint+": 4.73176e-4,
        "fluid ounce+,fl oz": 2.95735e-5,
        "tablespoon+,tbsp": 1.5e-5,
        "teaspoon+,tsp": 5e-6,
    },
    "mass": {
        "kilogram+,kilogramme+,kilo+,kg+": 1,
        "gram+,gramme+,g": 1e-3,
        "milligram+,mg": 1e-6,
        "microgram+,mcg,µg,μg": 1e-9,
        "tonne+,metric ton+,ton+,t": 1e3,
        "ton+,short ton+": 907.18474,
        "pound+,lb+": 0.45359237,
        "stone": 6.35029318,
        "ounce+,oz": 0.028349523125,
    },
    "time": {
        "second+,sec+,s": 1,
        "millisecond+,ms": 1e-3,
        "minute+,min+,m": 60,
        "hour+,hr+,h": 3600,
        "day+,business day+,working day+,calendar day+": DAY_SECONDS,
        "week+,wk+": 7 * DAY_SECONDS,
        "fortnight+": 14 * DAY_SECONDS,
        "month+": YEAR_SECONDS / 12,
        "year+,yr+,annum": YEAR_SECONDS,
        "decade+": 10 * YEAR_SECONDS,
        "century,centuries": 100 * YEAR_SECONDS,
    },
    "length/time": {"mph": 0.44704, "kph,kmh,kmph": 1 / 3.6, "knot+": 1852 / 3600},
    "data": {
        "byte+": 1,
        "kilobyte+,kb": 1e3,
        "megabyte+,mb": 1e6,
        "gigabyte+,gb,g": 1e9,
        "terabyte+,tb": 1e12,
        "kilobit+": 125,
        "megabit+": 125e3,
        "gigabit+": 125e6,
    },
    "data/time": {"kbps": 125, "mbps": 125e3, "gbps": 125e6},
    "energy": {
        "joule+": 1,
        "kilojoule+,kj": 1e3,
        "kilocalorie+,calorie+,kcal": 4184,
        "watt hour+,wh": 3600,
        "kilowatt hour+,kwh": 3.6e6,
        "megawatt hour+,mwh": 3.6e9,
        "gigawatt hour+,gwh": 3.6e12,
    },
    "power": {"watt+,w": 1, "kilowatt+,kw": 1e3, "megawatt+,mw": 1e6, "gigawatt+,gw": 1e9},
    "current": {"ampere+,amp+": 1, "milliampere+,milliamp+,ma": 1e-3},
    "voltage": {"volt+,v": 1, "kilovolt+,kv": 1e3},
    "pressure": {"pascal+": 1, "hpa,millibar+": 100, "kpa": 1e3, "mpa": 1e6, "psi": 6894.757},
    "frequency": {"hertz,hz": 1, "kilohertz,khz": 1e3, "megahertz,mhz": 1e6, "gigahertz,ghz": 1e9},
    "money": {"cent+,¢,penny,pence,p,euro cent+": 0.01},
    "number": {"m": 1e6, "grand": 1e3},
}
_CURRENCIES = (
    "dollar+,$,usd,us $,us dollar+,u . s . dollar+,buck+,cad,aud",
    "sterling,£,gbp,pound+,pound+ sterling,british pound+,quid",
    "euro+,€,eur",
    "yen,¥,jpy,japanese yen",
    "yuan,¥,rmb,cny,renminbi,chinese yuan",
    "rupee+,₹,inr,rs,rs .",
    "rouble+,ruble+,₽,rub",
    "franc+,chf,swiss franc+",
    "hryvnia+,₴,uah",
    "shekel+,₪,nis,ils",
    "koruna+,crown+,czk,czech crown+",
)
_CURRENCY_PREFIXES = split_words(
    "$ £ € ¥ ₹ ₽ ₴ ₪ usd cad aud gbp eur jpy rmb cny inr rs . rub chf uah nis ils czk"
)
_DEGREES = "degree+,°,º"
_CELSIUS = "celsius,centigrade,c,℃,° c,º c,° celsius,degree+ c,degree+ celsius,degree+ centigrade"
_FAHRENHEIT = "fahrenheit,f,℉,° f,º f,° fahrenheit,degree+ f,degree+ fahrenheit"
_POINTS = "percentage point+,percent point+,per cent point+,% point+,pp"
_OTHER_UNITS = {
    f"{_CELSIUS},{_DEGREES}": Unit("temperature"),
    f"{_FAHRENHEIT},{_DEGREES}": Unit("temperature", factor=5 / 9, offset=-160 / 9),
    "kelvin+,degree+ kelvin": Unit("temperature", offset=-273.15),
    "percent,per cent,pct,%,％": Unit("ratio", factor=0.01, denomination="percent"),
    _POINTS: Unit("ratio", factor=0.01, denomination="point"),
    "basis point+": Unit("ratio", factor=1e-4, denomination="point"),
}
_EXPONENT_PREFIXES = PhraseTable({"square": 2, "sq": 2, "sq .": 2, "cubic": 3})
_EXPONENT_SUFFIXES = {"²": 2, "2": 2, "³": 3, "3": 3}


def _build_unit_table() -> PhraseTable[tuple[Unit, ...]]:
    definitions = [(names, Unit("money", denomination=names[:3])) for names in _CURRENCIES]
    for dimension, factors in _FACTORS.items():
        definitions += [(names, Unit(dimension, factor=f)) for names, f in factors.items()]
    units: defaultdict[str, tuple[Unit, ...]] = defaultdict(tuple)
    for names, unit in (*definitions, *_OTHER_UNITS.items()):
        for name in names.split(","):
            singular = name.replace("+", "")
            for form in {singular, name.replace("+", "s")}:
                units[form] += (unit._replace(name=singular),)
    return PhraseTable(units)


_UNITS = _build_unit_table()


def parse_unit(tokens: Tokens, start: int) -> tuple[tuple[Unit, ...], int]:
    """Return the possible units at `start` and their end index, or `((), start)`."""
    exponent, index = _EXPONENT_PREFIXES.match_forward(tokens.words, start)
    units, end = _UNITS.match_forward(tokens.words, index)
    if not units:
        return (), start
    length = units[0]
    if length.dimension != "length":
        return units, end
    if tokens.words[end] in _EXPONENT_SUFFIXES and tokens.is_attached(end):
        exponent, end = _EXPONENT_SUFFIXES[tokens.words[end]], end + 1
    if exponent:
        dimension = "area" if exponent == 2 else "volume"
        return (Unit(dimension, f"{length.name}^{exponent}", length.factor**exponent),), end
    return units, end


def parse_currency_prefix(tokens: Tokens, end: int) -> tuple[tuple[Unit, ...], int]:
    """Return the possible currencies before `end` and their start index, or `((), end)`."""
    if tokens.words[end - 1] not in _CURRENCY_PREFIXES:
        return (), end
    units, start = _UNITS.match_backward(tokens.words, end)
    return units or (), start
