"""The characters that the shipped reader knows."""

import string

OTHER_SCRIPT = "\ufffd"  # stands for a run of letters that are not Latin, such as one Greek word
ACCENTED = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįķĺļľłńņňőœŕřśşšșţťțūůűųŵŷźżž"
CAPITALS = ACCENTED.upper().replace("Ð", "")  # the capital eth looks the same as Đ
SIGNS = "‘’“”„«»–—•·¡¿§°±×÷©®™µ½¼¾²³ªº€£¥¢"
ALPHABET = OTHER_SCRIPT + " " + string.ascii_letters + string.digits + string.punctuation
ALPHABET += ACCENTED + CAPITALS + "ßıİ" + SIGNS
