"""Closed classes of words that signal a modifier's role; PropBank has too few of each to tell."""

_CLASSES = {
    "time": """
        after afterward afterwards ago already always annually before beforehand briefly currently
        daily earlier early eventually ever finally forever formerly frequently henceforth hourly
        immediately initially late lately later meantime momentarily monthly nightly now nowadays
        occasionally often once originally overnight permanently presently previously rarely
        recently regularly repeatedly seldom shortly simultaneously since sometime sometimes soon
        subsequently temporarily thereafter today tomorrow tonight twice usually weekly yearly
        yesterday
    """,
    "period": """
        second minute moment hour day week fortnight month quarter year decade century era period
        time season weekend morning noon afternoon evening night midnight dawn dusk spring summer
        autumn winter monday tuesday wednesday thursday friday saturday sunday january february
        march april may june july august september october november december
    """,
    "place": """
        abroad anywhere downstairs downtown elsewhere everywhere here indoors inside locally
        nationwide nearby nowhere offshore online outdoors outside overhead overseas somewhere there
        underground upstairs worldwide
    """,
    "direction": """
        ahead aside away back backward backwards down downward east forth forward home inward north
        onward outward sideways south up upward upwards west
    """,
    "discourse": """
        accordingly additionally also anyway besides consequently furthermore hence however
        incidentally indeed instead likewise meanwhile moreover nevertheless nonetheless therefore
        thus
    """,
}
WORD_CLASS = {word: name for name, words in _CLASSES.items() for word in words.split()}
