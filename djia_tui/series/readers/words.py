"""What headers and cells say, in the main languages. Words are kept folded: lower case and without accents."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from djia_tui.series.readers.cells.blanks import BLANKS as BLANKS
from djia_tui.series.readers.cells.blanks import is_missing as is_missing

_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i").replace("ł", "l"))
    return unicodedata.normalize("NFC", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


YEAR = _words("year yr jahr année an año ano anno jaar rok år yıl год 年")
MONTH = _words("month mon monat mois mes mese maand miesiąc månad ay месяц 月")
DAY = _words("day tag jour día giorno dag dzień gün день 日")
TIME = _words("time hour zeit uhrzeit stunde heure hora ora tijd czas tid saat время 时间 時間 時刻")
DATE = (YEAR | MONTH | DAY | TIME) | _words(
    "date dates datetime timestamp ts unix epoch period quarter week dt datum data fecha dato tarih päivä tanggal ngày "
    "période periodo zeitraum séance дата 날짜 일자 tradedate yyyymmdd dtyyyymmdd "
    "日期 交易日期 交易日 交易时间 净值日期 日付 日付け 年月日 年月 日時 取引日 基準日 データ日付"
)
KEY = _words(
    "ticker tickers symbol symbole símbolo simbolo sym tic ric isin cusip permno secid id code codigo codneg "
    "instrument security stock asset pair series ativo papel name 代码 股票代码 コード"
)
_ADJUSTED = _words(
    "adj adjusted adjustment adjclose closeadj ajustado ajustada ajusté ajustée aggiustata rettificata bereinigt "
    "bereinigter ber 調整後終値 終値調整値 调整后收盘价 复权收盘价 수정종가"
)
_NEVER_ALONE = _words("adjustment ber")
_CLOSE = _words(
    "close closing schluss schlusskurs schlusspreis clôture clot cierre fechamento fecho chiusura slot slotkoers "
    "zamknięcie zamknięcia stängning stängningskurs slutkurs sluttkurs lukkekurs kapanış закрытие закрытия "
    "prccd 收盘 收盘价 收盤 收盤價 收盘指数 收盤指數 收盘点位 收市 收市價 終値 종가"
)
_PRICE = _words(
    "price last settle settlement nav prc ltp kurs preis letzter zuletzt dernier cours prix último última precio "
    "preço cotação cotización preult prezzo koers laatste cena ostatnio senaste pris şimdi fiyat terakhir цена "
    "价格 價格 最新价 单位净值 価格 株価 基準価額 "
    "latest viim viimeisin τελευταία"
)
_PRICE_PHRASES = [_words(phrase) for phrase in ("net asset value", "obs value", "lần cuối", "اخر سعر")]
_FILLER = _words(
    "px trade traded trdprc market official eod share per split splits dividend dividends and de di du der "
    "usd eur gbp jpy chf cad aud inr brl cny rs us r in 元"
)
_BAR = _words(
    "open opening high low prev previous pre prior bid ask eröffnung eroeffnung hoch tief vortag ouverture ouv haut "
    "bas apertura abertura máximo máxima mínimo mínima max min anterior veille "
    "yesterday 开盘 开盘价 開盤價 最高 最高价 最低 最低价 始値 高値 安値"
)
_DERIVED = _words("return returns ret log ln lag diff sma ema mavg predicted inflation seasonally unadjusted unadj")
_AMOUNT = _words(
    "volume vol volumen volumi wolumen umsatz turnover qty quantity trades shares tickvol openint change chg var "
    "variation variação pct split splits factor dividend dividends объём 成交量 出来高 거래량"
)

_QUALIFIERS = _DERIVED | _words("real deflated")
_CHANGES = _words("change chg")
_RETURNS = _CHANGES | _words("return returns ret retx rtn rendite rendement retorno var variation 收益率 涨跌幅 騰落率")
_LEVELS = _words(
    "yield yields interest spread unemployment temp temperature precipitation rain rainfall humidity wind pressure "
    "count counts cases deaths sunspots volume percent percentage zins taux 利率 金利 温度 気温 "
    "profit anomaly flow flows fedfunds libor euribor sofr tbill"
)
_EXCHANGE = _FILLER | _words("exchange fx currency spot reference cross")

_SECURITIES = _words("etf fund trust inc corp plc ltd group holdings systems")
_TENOR = re.compile(r"(?i).{0,8}\d ?(y|yr|mo)|.{0,6}[_ ]\d+ ?m")
_RATE_CODE = re.compile(r"DGS\d+(MO)?|FEDFUNDS")
_SHORT_TICKER = re.compile(r"(?!RATE|SOFR|TEMP)[A-Z]{1,4}([.-][A-Z]{1,3})?")
_PNL = re.compile(r"(?i)(?<![a-z])p[n&]l(?![a-z])")
# Symbols are the same in every language. Those that could be part of a name count only in brackets.
_UNIT = re.compile(
    r"[°º] ?[CF]|[℃℉]|(?<![A-Za-z/])(?:[hk]Pa|mbar|mmHg|deg ?[CF]|m/s|km/h|[µμu]g/m|W/m)(?![A-Za-z])"
    r"|[(\[](?:°|mm|cm|mb|ppm|ppb|bps?|mph|[kMG]Wh?|m[3³]/s)[)\]]"
)
_STATISTICS = _words("rate rates year yr month day mean avg average max min total daily speed policy bond air")
_FIELDS = _ADJUSTED | _CLOSE | _PRICE | _BAR | _DERIVED | _AMOUNT
_CURRENCY_PAIR = re.compile(r"\b[A-Z]{3}/?[A-Z]{3}\b")
_MONTH_NAMES = [
    _words(names)
    for names in (
        "january januar jänner janvier enero janeiro gennaio januari styczeń stycznia ocak январь января",
        "february februar février febrero fevereiro febbraio februari luty lutego şubat февраль февраля",
        "march märz maerz mrz mars marzo março maart mrt marts marzec marca mart март марта",
        "april avril abril aprile kwiecień kwietnia nisan апрель апреля",
        "may mai mayo maio maggio mei maj maja mayıs май мая",
        "june juni juin junio junho giugno czerwiec czerwca haziran июнь июня",
        "july juli juillet julio julho luglio lipiec lipca temmuz июль июля",
        "august août agosto augustus augusti sierpień sierpnia ağustos август августа",
        "september septembre septiembre setembro settembre wrzesień września eylül сентябрь сентября",
        "october oktober octobre octubre outubro ottobre październik października ekim октябрь октября",
        "november novembre noviembre novembro listopad listopada kasım ноябрь ноября",
        "december dezember décembre diciembre dezembro dicembre desember grudzień grudnia aralık декабрь декабря",
    )
]
_WEEKDAYS = _words(
    "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag freitag samstag "
    "sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo"
)
_DATE_FILLER = _words("st nd rd th er of at de del m z utc gmt uhr г 年 月 日 년 월 일")


class Rank(IntEnum):
    """How well a header names the value to read; the lowest wins."""

    ADJUSTED = 0
    CLOSE = 1
    PRICE = 2
    OTHER = 3
    AMOUNT = 4


def _spaced(header: str) -> str:
    """A header with its words apart, less any footnote on what it is adjusted for."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"(?i)(?<=price) adjusted for .*", "", header))


@lru_cache(maxsize=4096)
def _split(header: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(_spaced(header))))


@lru_cache(maxsize=4096)
def rank(header: str) -> Rank:
    words = _split(header)
    if len(_spaced(header)) > 60:  # a description, in which any word may turn up
        return Rank.OTHER
    if words & _AMOUNT and not words & _ADJUSTED:
        return Rank.AMOUNT
    if words & (_BAR | _DERIVED | _AMOUNT - _FILLER | TIME | {"date"}):
        return Rank.OTHER
    if words & _ADJUSTED and (words & (_CLOSE | _PRICE) or (len(words) <= 2 and not words & _NEVER_ALONE)):
        return Rank.ADJUSTED
    if words & _CLOSE:
        return Rank.CLOSE
    priced = words & _PRICE and words <= _PRICE | _FILLER
    return Rank.PRICE if priced or words in _PRICE_PHRASES else Rank.OTHER


def owner(header: str) -> str:
    """Whose price a header names, as "Close_MSFT" and "Gold Price" do, or empty."""
    words = _split(header)
    known = _ADJUSTED | _CLOSE | _PRICE
    if not words & known or words & (_BAR | _DERIVED | _AMOUNT - _FILLER):
        return ""
    rest = _WORD.sub(lambda word: "" if fold(word[0]) in known else word[0], _spaced(header))
    return (
        " ".join(rest.split()).strip(" _.,:/*'()[]<>-")
        if _split(rest) - _FILLER and words not in _PRICE_PHRASES
        else ""
    )


@lru_cache(maxsize=4096)
def field_and_name(header: str) -> tuple[frozenset[str], str]:
    """The words of a header that could name a field, and what else it says: close and "msft" for "Close_MSFT"."""
    words = _split(header)
    if words in _PRICE_PHRASES or (words & _FIELDS and words <= _FIELDS | _FILLER):
        return words & _FIELDS or words, ""
    parts = re.findall(r"[^\W_]+", fold(_spaced(header)))
    return words & _FIELDS, " ".join(part for part in parts if part not in _FIELDS)


def is_field(header: str) -> bool:
    """Whether a header names a field and nothing else, as "Adj Close" does and "Close Brothers" does not."""
    field, name = field_and_name(header)
    return bool(field) and not name


def is_amount(header: str) -> bool:
    """Whether a header is a volume, a change or the like. "Low Vol" is a fund."""
    return rank(header) is Rank.AMOUNT and not _split(header) & _BAR


def names_field(header: str) -> bool:
    """Whether some word in a header could say what is measured (close, volume)."""
    return rank(header) != Rank.OTHER or (len(header) <= 30 and bool(_split(header) & _BAR))


def names_returns(header: str) -> bool:
    return bool(_split(header) & _RETURNS)


def names_changes(header: str) -> bool:
    return bool(_split(header) & _CHANGES) and "pct" not in _split(header)


def names_percent(header: str) -> bool:
    return names_percent_sign(header) or bool(_split(header) & {"percent", "percentage"})


def names_percent_sign(header: str) -> bool:
    """In "Rice, Thai 5%" the sign is part of the name."""
    return bool(re.search(r"(?<!\d)%", header))


def names_unit(header: str) -> bool:
    """Whether a header gives a unit of measure that is no currency, such as °C or hPa."""
    return bool(_UNIT.search(header))


def names_log_returns(header: str) -> bool:
    return bool(_split(header) & {"log", "ln", "logarithmic"}) and not _SHORT_TICKER.fullmatch(header)


def names_prices(header: str) -> bool:
    words = _split(header)
    other = words & _RETURNS or ("yield" in words and "high" not in words)  # as in "Last yield"
    return bool(words & (_CLOSE | _PRICE) or rank(header) is Rank.ADJUSTED) and not other


def names_levels(header: str) -> bool:
    """Whether a header suggests something that is no price. A rate is an interest rate unless it is a currency's."""
    return not _SHORT_TICKER.fullmatch(header) and names_amounts(header)


def names_amounts(header: str) -> bool:
    """As `names_levels`, but FLOW and PNL count too: they may be tickers, but are unlikely to head returns."""
    words = _split(header)
    if names_unit(header) or is_rate_code(header) or _TENOR.fullmatch(header) or _PNL.search(header):
        return True
    if words & _SECURITIES or words >= {"high", "yield"}:
        return False
    interest = words & {"rate", "rates"} and not (words & _EXCHANGE or _CURRENCY_PAIR.search(header))
    return bool(interest or words & _LEVELS)


def is_quantity(header: str) -> bool:
    """Whether a header names a level and nothing else, as "10-year yield" does and "Rain Industries" does not."""
    whole = _split(header) <= _LEVELS | _STATISTICS or _TENOR.fullmatch(header)
    return names_levels(header) and bool(whole or names_unit(header) or is_rate_code(header))


def is_rate_code(header: str) -> bool:
    return bool(_RATE_CODE.fullmatch(header))


def is_bare_rate(header: str) -> bool:
    return _split(header) == {"rate"}


def qualifies(text: str) -> bool:
    """Whether words above a heading make it another thing, as "Real" does "Price"."""
    return bool(_split(text) & _QUALIFIERS)


def are_tickers(headers: list[str]) -> bool:
    """Whether value columns are headed by tickers, among which NAV, LOW or VOL is one more."""
    fields = [header for header in headers if names_field(header) or _split(header) & (_DERIVED | KEY | DATE)]
    return (
        all(re.fullmatch(r"[A-Z0-9^.=-]+|[a-z]{1,4}", header) for header in headers)
        and all(len(field.partition(".")[0]) <= 4 and not names_series(field) for field in fields)
        and 2 * len(fields) <= len(headers)
    )


def are_series(headers: list[str]) -> bool:
    """Whether the headers alone show each column to be a series: none of them could be the field of a price."""
    return all(rank(header) > Rank.PRICE for header in headers)


def names_dates(header: str) -> bool:
    return len(header) <= 30 and bool(_split(header) & DATE)


def names_elapsed(header: str) -> bool:
    return bool(_split(header) & _words("t s sec secs seconds ms elapsed step"))


def names_only(header: str, words: frozenset[str]) -> bool:
    return bool(_split(header)) and _split(header) <= words


def names_series(header: str) -> bool:
    """Whether a header stands over tickers or the like."""
    return bool(_split(header) & KEY) and len(_split(header)) <= 2


@lru_cache(maxsize=1024)
def month_number(word: str) -> int:
    """The month that a folded word names or abbreviates, or 0."""
    months = [number for number, names in enumerate(_MONTH_NAMES, 1) if any(name.startswith(word) for name in names)]
    return months[0] if len(word) >= 3 and len(months) == 1 else 0


def is_date_filler(word: str) -> bool:
    return word in _DATE_FILLER or (len(word) >= 2 and any(day.startswith(word) for day in _WEEKDAYS))
