"""The gender of a German noun, from the last part of the compound, its suffix, or its forms.

Small models often mistake it: t5-small finds "das Bestand" likelier than "der Bestand". The lists hold common
nouns that have one gender, and leave out such as Teil, Gehalt, Leiter and Steuer. They are model-written.
"""

import itertools
import re
from typing import Literal, TypeAlias

from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology.german import WEAK_MASCULINE, is_feminine

Gender: TypeAlias = Literal["masculine", "feminine", "neuter"]

GENDERS: tuple[Gender, ...] = "masculine", "feminine", "neuter"

_MASCULINE = """
Abend Abfall Absatz Abschied Abschnitt Abstand Account Adapter Agent Akku Akt Alarm Alkohol Anfang Angriff
Anhang Anker Anlass Anreiz Anspruch Anteil Anwalt Apparat Arm Artikel Arzt Aspekt Ast Atem Aufwand Ausdruck
Ausschuss Bach Balken Ball Bau Bauch Baum Becher Bedarf Befehl Befund Beginn Begriff Behälter Beleg Benutzer
Beobachter Bereich Berg Bericht Beruf Bescheid Besitz Bestand Bestandteil Besuch Betrag Betreiber Betrieb
Betrug Beutel Beweis Bezirk Bildschirm Blick Blitz Block Boden Bogen Bolzen Bonus Brand Brief Browser Bruch
Buchstabe Bus Button Bürger Cache Chip Client Cluster Code Computer Container Controller Cursor Dampf Darm
Deckel Defekt Dialog Diebstahl Dienst Download Draht Druck Drucker Dübel Effekt Eingriff Einkauf Empfang
Empfänger Entwurf Erfolg Erlass Erlös Ertrag Erwerb Export Faden Fall Fehler Fisch Fleck Flug Fluss Flügel
Fonds Friede Frost Fuß Gang Garten Gast Geber Gebrauch Gedanke Gegenstand Geist Geruch Geschmack Gewinn Gipfel
Glaube Grad Graph Griff Grund Gurt Hafen Hahn Haken Hals Halter Hammer Handel Haushalt Hebel Herd Hersteller
Himmel Hinweis Hof Host Hund Hut Hyperlink Händler Hörer Import Impuls Index Infarkt Infekt Inhaber Inhalt
Irrtum Job Kalender Kampf Kanal Kasten Katalog Katheter Kauf Kegel Keil Keim Keller Kern Kessel Klang Klick
Knochen Knopf Knoten Koffer Kolben Kommentar Konflikt Konsum Kontakt Kontext Kontrakt Konzern Kopf Korb Kran
Krebs Kredit Kreis Krieg Kurs Käufer Körper Laptop Lauf Link Lohn Lärm Lüfter Magen Manager Mangel Mann Mantel
Markt Mitarbeiter Modus Monat Mond Mund Muskel Nachteil Nachweis Nagel Name Nehmer Nerv Notar Nutzen Nutzer
Ofen Operator Ordner Ort Parameter Park Partner Pass Pegel Pfad Pfeil Plan Planer Platz Port Posten Preis
Provider Prozess Prüfer Puffer Puls Punkt Rabatt Radius Rahmen Rand Rang Rat Rauch Raum Rechner Regen Regler
Reichtum Reifen Reiter Report Rest Richter Riemen Ring Riss Roboter Router Ruf Rücken Saal Sack Saft Saldo
Sand Satz Schacht Schaden Schalter Schatten Schein Schieber Schirm Schlaf Schlag Schlauch Schlitz Schluss
Schlüssel Schmerz Schnitt Schrank Schritt Schuh Schuldner Schutz Sender Server Sinn Sitz Sockel Sohn Spalt
Speicher Spiegel Spieler Sport Spruch Sprung Staat Stab Stahl Stamm Stand Standard Stapel Start Status Staub
Stecker Stein Stempel Stern Stich Stift Stil Stoff Stopp Stoß Strahl Streifen Streit Strich Strom Stuhl Sturm
Tag Takt Tank Tarif Teller Teppich Termin Test Text Tipp Tisch Titel Tod Ton Topf Transfer Transport Treiber
Trend Trichter Trigger Tritt Tropfen Träger Tunnel Turm Typ Umbruch Umfang Umsatz Unfall Unterhalt Unterricht
Unterschied Upload Urlaub Ursprung Verband Verbrauch Verbraucher Verdacht Verein Vergleich Verkauf Verkehr
Verlag Verlauf Verlust Vermerk Versand Versuch Vertrag Vertreter Vertrieb Verwalter Verweis Verzicht Vorbehalt
Vorrat Vorteil Wagen Wald Wandel Wechsel Weg Wein Wert Wettbewerb Widerstand Wille Wind Winkel Workflow Wunsch
Wurf Würfel Zahn Zaun Zeiger Zeitraum Zettel Zins Zoll Zucker Zug Zugriff Zusammenhang Zuschuss Zustand Zwang
Zweck Zweifel Zweig Zyklus Zylinder Zähler Überschuss
"""
_FEMININE = """
Achse Ader Agentur Akte Ampulle Analyse Anfrage Angabe Angst Ankunft Antwort Anzeige App Arbeit Art Auskunft
Bahn Bank Basis Batterie Befugnis Behörde Box Brust Brücke Cloud Datei Dauer Decke Diagnose Domain Dosis Düse
Ebene Ecke Erlaubnis Fahrt Farbe Feder Firma Flasche Flucht Fläche Folge Form Formel Fracht Frage Frau Frist
Frucht Gabe Geburt Gebühr Gefahr Geschichte Gestalt Gewalt Grenze Gruppe Größe Haft Hand Haut Herkunft Hilfe
Höhe Infusion Insel Kachel Kamera Kammer Kante Kapsel Karte Kasse Kategorie Kenntnis Kette Klage Klammer
Klappe Klasse Klausel Kopie Kraft Kugel Kunst Kurve Lage Lampe Last Leber Leiste Linie Liste Luft Lunge Länge
Macht Mail Mappe Marke Maschine Maske Matrix Mauer Maus Menge Methode Miete Milch Minute Mutter Nachricht
Nacht Nadel Nahme Naht Niere Norm Not Note Notiz Nummer Periode Person Pflege Pflicht Phase Platte Post Praxis
Probe Pumpe Quelle Quote Rate Regel Reihe Reise Rente Rolle Sache Schicht Schleife Schnur Schraube Schrift
Schuld Schule Seite Sicht Software Sorge Spalte Sperre Spitze Sprache Spritze Spur Stadt Staffel Stelle Stimme
Strafe Straße Strecke Stufe Stunde Suche Summe Tabelle Tablette Tafel Tasche Taste Tat Therapie Trommel Tür
Uhr Urkunde Vene Wahl Wand Ware Weise Welle Welt Woche Wunde Wurzel Zahl Zeile Zeit Zelle Ziffer Zone Zufuhr
"""
_NEUTER = """
Abkommen Abo Amt Angebot Archiv Areal Array Attribut Auge Ausmaß Auto Backup Bad Becken Bein Beispiel Bett
Bier Bild Bit Blatt Blech Blut Boot Brett Brot Buch Budget Byte Bündel Büro Dach Darlehen Dashboard Defizit
Depot Design Detail Ding Display Dorf Duplikat Ei Eis Eisen Ende Entgelt Enzym Ereignis Erfordernis Erz
Erzeugnis Etikett Exemplar Fach Fass Feature Feedback Feld Fenster Fest Fett Feuer Fieber Fleisch Format
Formular Foto Futter Gas Gebiet Gebinde Gebot Gebäude Geflügel Gefäß Gefühl Gehirn Gehäuse Gel Geld Gelenk
Gelände Gemüse Gen Gepäck Gericht Gerät Geräusch Gerüst Geschenk Geschlecht Geschwür Geschäft Gesetz Gesicht
Gespräch Gestell Gesuch Getreide Getriebe Getränk Gewebe Gewerbe Gewicht Gewinde Gift Gitter Glas Glied Gold
Gut Gutachten Guthaben Haar Handy Haus Heft Herz Holz Hormon Hotel Häkchen Icon Implantat Institut Insulin
Interesse Internet Intervall Inventar Item Jahr Kabel Kapital Kapitel Kind Kissen Klima Knie Komma Kontingent
Konto Konzentrat Konzept Korn Kreuz Kästchen Kürzel Labor Lager Land Laufwerk Layout Leben Leder Licht Lied
Limit Loch Logo Mahl Makro Mandat Material Maß Meer Mehl Menü Merkmal Metall Mikrofon Mittel Modell Molekül
Motiv Muster Netz Niveau Objekt Obst Ohr Organ Original Paar Paket Panel Papier Patent Personal Pflaster
Placebo Portal Porto Potenzial Prinzip Problem Produkt Profil Projekt Protein Protokoll Prozent Präfix
Präparat Pulver Quadrat Quartal Rad Radio Raster Recht Regal Register Relais Repository Resultat Rezept Risiko
Rohr Salz Schaf Schema Schiff Schloss Schreiben Segment Seil Sekretariat Semester Seminar Set Sieb Siegel
Signal Skript Spiel Statut Studio Stück Suffix Symbol Symptom Syndrom System Szenario Tal Team Telefon
Template Tempo Terminal Thema Ticket Tier Tool Tor Tuch Ufer Unternehmen Update Upgrade Urteil Ventil Verbot
Verfahren Vergehen Verhalten Vermögen Versehen Vertrauen Verzeichnis Video Visum Vitamin Volk Volumen Vorhaben
Wasser Werk Wesen Wetter Widget Wissen Wort Zeichen Zelt Zertifikat Zeug Zeugnis Ziel Zimmer Zitat Zubehör Öl
Übereinkommen
"""
_BY_NOUN = {
    noun: gender
    for gender, nouns in zip(GENDERS, (_MASCULINE, _FEMININE, _NEUTER), strict=True)
    for noun in nouns.split()
}
_BY_SUFFIX: dict[Gender, re.Pattern[str]] = {
    "masculine": re.compile(
        ".(ismus|[aeiku]tor|[ns]sor|eur|[tf]rag|schlag|schluss|satz|gang|fall|zug|griff)$"
    ),
    "feminine": re.compile("..(anz|enz|tur|dur|[fmnst]ik|gie|rie)$"),
    "neuter": re.compile(".((?<!a)um|[au]ment|[^o]ement|gramm|lein|[bst]nis)$"),
}
_SURE_HEAD = 5  # A listed noun this long seldom ends another by chance.
_SAME_IN_PLURAL = re.compile("(e[lnr]|lein|Ge.+e)$")


def may_be_singular(form: str, noun: str) -> bool:
    """Whether a plural of `noun` is also one of its singular cases: "des Kunden", "des Accounts"."""
    is_weak = form in (f"{noun}n", f"{noun}en") and (noun.endswith("e") or WEAK_MASCULINE.search(noun))
    return form.endswith("s") or bool(is_weak and possible_genders(noun) != {"feminine"})


def possible_genders(noun: str) -> frozenset[Gender]:
    """The genders whose articles may stand before `noun`. A plural takes those of the feminine."""
    word = noun.rpartition("-")[2].capitalize()
    cuts = sorted({0, *range(len(word) - _SURE_HEAD + 1), *itertools.islice(compound_heads(word, "de"), 1)})
    head = next((tail for cut in cuts if (tail := word[cut:].capitalize()) in _BY_NOUN), word)
    by_suffix = (gender for gender, suffix in _BY_SUFFIX.items() if suffix.search(word))
    if gender := _BY_NOUN.get(head) or next(by_suffix, None):
        return frozenset({gender, "feminine"} if _SAME_IN_PLURAL.search(head) else {gender})
    feminine = is_feminine(word)
    return frozenset(each for each in GENDERS if feminine in (None, each == "feminine"))
