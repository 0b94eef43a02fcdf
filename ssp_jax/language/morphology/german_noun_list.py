"""Genders and forms of common German nouns, which also end many compounds. The lists are model-written."""

MASCULINE = """
Abend Abfall Absatz Abschied Abschnitt Abstand Abszess Account Adapter Adressat Agent Akkord Akku Akt Alarm
Alkohol Anfang Angriff Anhang Anker Anlass Anreiz Anschluss Anspruch Anteil Antrieb Anwalt Anzug Apparat April
Arm Artikel Arzt Aspekt Ast Atem Aufruf Aufwand August Ausdruck Ausgleich Ausschuss Ausweis Automat Bach
Balken Ball Ballen Ballon Barren Bart Bau Bauch Baum Becher Bedarf Befehl Befund Beginn Begriff Behälter
Beirat Beleg Benutzer Beobachter Bereich Berg Bericht Beruf Bescheid Besen Besitz Bestand Bestandteil Besuch
Betrag Betreiber Betrieb Betrug Beutel Beweis Bezirk Bezug Bildschirm Biss Blick Blitz Block Boden Bogen
Bolzen Bonus Branch Brand Brief Browser Bruch Bruder Brunnen Buchstabe Build Bus Button Bypass Bürger Cache
Chef Chip Claim Client Cluster Code Commit Computer Container Controller Cursor Dampf Darm Daumen Deal Deckel
Defekt Dezember Dialog Diebstahl Dienst Dienstleister Diskont Dorn Download Draht Druck Drucker Dübel Effekt
Eid Eimer Einband Eingriff Einkauf Eiter Empfang Empfänger Entscheid Entwurf Entzug Erfolg Erguss Erlass Erlös
Ertrag Erwerb Export Faden Fall Falz Februar Feed Fehler Finger Fisch Flansch Fleck Flug Fluss Flügel Fonds
Frame Friede Frieden Frost Funke Fuß Gang Garten Gast Geber Gebrauch Gedanke Gegenstand Geist Geruch Geschmack
Gewinn Gipfel Glanz Glaube Glauben Graben Grad Graph Grat Griff Groschen Grund Gurt Guss Hafen Hahn Haken Hals
Halter Hammer Handel Hang Hase Haufen Haushalt Header Hebel Herd Hersteller Himmel Hinweis Hoden Hof Host Hub
Hund Husten Hut Hyperlink Händler Hörer Impfstoff Import Impuls Index Infarkt Infekt Inhaber Inhalt Irrtum
Januar Job Juli Juni Kalender Kamm Kampf Kanal Kanister Karton Kasten Katalog Katheter Kauf Kegel Keil Keim
Keks Keller Kern Kessel Key Klang Klick Knall Knochen Knopf Knorpel Knoten Knöchel Koffer Kolben Kollaps
Komfort Kommentar Komplex Kompromiss Konflikt Konsum Konsument Kontakt Kontext Kontrakt Kontrast Konzern Kopf
Korb Kragen Krampf Kran Krebs Kredit Kreis Krieg Kuchen Kurs Käufer Körper Lack Lappen Laptop Laser Lauf Layer
Lead Leim Link Lohn Lärm Lüfter Magen Mai Manager Mangel Mann Mantel Markt Meißel Mitarbeiter Modus Monat Mond
Monitor Motor Mund Muskel März Nachlass Nachteil Nachweis Nacken Nagel Name Nebel Nehmer Nerv Norden Notar
November Nutzen Nutzer Ofen Oktober Operator Ordner Ort Osten Pakt Parameter Park Partner Pass Patch Pegel Pen
Pfad Pfeil Pfosten Pinsel Plan Planer Platz Pneu Port Posten Preis Prompt Provider Proxy Prozess Prüfer Puffer
Puls Punkt Rabatt Rachen Radius Rahm Rahmen Rand Rang Rat Rauch Raum Rechner Reflex Regen Regler Regress
Reichtum Reifen Reiter Reiz Report Request Rest Richter Riegel Riemen Ring Riss Roboter Rost Router Ruf Rumpf
Rücken Saal Sack Saft Saldo Sand Sattel Satz Schacht Schaden Schall Schalter Schatten Schaum Schein Scherz
Schieber Schimmel Schirm Schlaf Schlag Schlamm Schlauch Schleim Schlitten Schlitz Schluss Schlüssel Schmerz
Schmutz Schnitt Schnupfen Schock Schrank Schritt Schrott Schub Schuh Schuldner Schutz Schwamm Schwanz Schweiß
Schwindel Schwung Scope Score Screen Sender September Server Shop Shunt Sinn Sirup Sitz Slot Snapshot Sockel
Socket Sohn Space Spalt Span Spargel Speichel Speicher Spiegel Spieler Splint Sport Sprint Spruch Sprung Staat
Stab Stack Stahl Stamm Stand Standard Stapel Start Status Stau Staub Stecker Steg Stein Stempel Stent Stern
Stich Stift Stil Stoff Stopp Store Stoß Strahl Stream Streifen Streit Stress Strich String Strom Stuhl Stumpf
Sturm Süden Tab Tag Takt Tank Tarif Teller Tenant Teppich Termin Test Text Thorax Thread Tipp Tisch Titel Tod
Ton Topf Trakt Transfer Transport Treiber Trend Tresor Trichter Trigger Tritt Tropfen Träger Tumor Tunnel Turm
Typ Umbruch Umfang Umsatz Unfall Unterhalt Unterricht Unterschied Upload Urin Urlaub Ursprung Veranstalter
Verband Verbrauch Verbraucher Verbund Verdacht Verein Verfall Vergleich Verkauf Verkehr Verlag Verlauf Verlust
Vermerk Versand Verschleiß Versuch Vertrag Vertreter Vertrieb Verwalter Verweis Verzicht Vorbehalt Vorrat
Vorstand Vorteil Wagen Wald Wandel Webhook Wechsel Weg Wein Wert Westen Wettbewerb Widerstand Wille Wind
Winkel Wirbel Wizard Workflow Workspace Wunsch Wurf Würfel Zahn Zapfen Zaun Zeiger Zeitraum Zement Zettel
Zeuge Zins Zirkel Zoll Zucker Zug Zugriff Zusammenhang Zusatz Zuschuss Zustand Zuwachs Zwang Zweck Zweifel
Zweig Zyklus Zylinder Zähler Überschuss
"""
FEMININE = """
Abwehr Achse Achsel Ader Agentur Akte Ampel Ampulle Amsel Analyse Anfrage Angabe Angel Angst Ankunft Anstalt
Antwort Anzeige Aorta App Arbeit Armut Art Ausfuhr Auskunft Auster Bahn Bank Basis Batterie Befugnis Behörde
Bibel Bilanz Box Brezel Brust Brücke Burg Cloud Compliance Datei Dauer Decke Diagnose Dividende Domain Dosis
Drossel Düse Ebene Ecke Eichel Einfuhr Erlaubnis Fabel Fahrt Faktura Farbe Faser Faust Feder Feier Fessel
Feuerwehr Figur Firma Flasche Floskel Flucht Flut Fläche Folge Folter Form Formel Fracht Frage Frau Frist
Front Frucht Furcht Gabe Gabel Geburt Gebühr Geduld Gefahr Gegend Gegenwart Geschichte Geschwulst Gestalt
Gewalt Gier Glut Gondel Grenze Gruppe Größe Gunst Haft Hand Haut Heimat Heirat Herkunft Hilfe Hypothek Höhe
Infusion Insel Jagd Jugend Kachel Kamera Kammer Kante Kanzel Kapsel Karte Kartoffel Kasse Kategorie Kenntnis
Kette Klage Klammer Klappe Klasse Klausel Klingel Kopie Kordel Kraft Kugel Kunst Kuppel Kurbel Kurve Lage
Lampe Last Leber Leier Leinwand Leiste Linie Liste Luft Lunge Länge Macht Mahlzeit Mail Map Mappe Marke
Maschine Maske Matrix Mauer Maus Menge Metapher Methode Miete Milch Minute Muschel Mutter Nachricht Nacht
Nadel Nahme Naht Niere Norm Not Note Notiz Nudel Nummer Oper Orgel Pacht Parabel Patrone Periode Person Pflege
Pflicht Phase Pipeline Pizza Platte Policy Post Praxis Probe Pumpe Quelle Query Queue Quote Rate Regel Reihe
Reise Rente Response Rolle Rubrik Runtime Saat Sache Saison Schachtel Schar Schaufel Schaukel Schicht Schleife
Schnur Schraube Schrift Schuld Schule Schulter Schwester Schüssel Seite Semmel Sichel Sicht Software Sorge
Spalte Sperre Spindel Spitze Sprache Spritze Spur Stadt Staffel Statistik Stelle Stimme Story Strafe Straße
Strecke Stufe Stunde Suche Sucht Summe Tabelle Tablette Tafel Tasche Taste Tat Therapie Tochter Trauer Trommel
Tugend Tür Uhr Urkunde Variable Vene Vollmacht Vorfahrt Waffel Wahl Wand Ware Weise Welle Welt Wende Werft
Wimper Windel Woche Wunde Wurst Wurzel Zahl Zeile Zeit Zelle Ziffer Zone Zufuhr Zwiebel
"""
NEUTER = """
Abenteuer Abitur Abkommen Abo Aggregat Alter Amt Angebot Anliegen Archiv Areal Array Aspirin Asset Asthma Atom
Attest Attribut Audit Auge Ausmaß Auto Backup Bad Becken Begehren Beil Bein Beispiel Bekenntnis Benzin Bett
Bier Bild Bit Blatt Blech Blut Boot Brett Brot Buch Budget Byte Bündel Büro Chassis Cholesterin Control Cover
Dach Darlehen Dashboard Datum Defizit Dekret Depot Derivat Design Detail Ding Diplom Display Dorf Dossier
Dragee Drittel Duplikat Dutzend Ei Eis Eisen Ekzem Element Ende Endoskop Entgelt Enzym Ereignis Erfordernis
Erz Erzeugnis Etikett Event Exanthem Exemplar Fach Fass Fazit Feature Feedback Feld Fell Fenster Ferkel Fest
Fett Feuer Fieber Fleisch Floß Format Formular Foto Framework Fundament Futter Gas Gateway Gebiet Gebinde
Gebiss Gebot Gebäude Geflügel Gefäß Gefühl Gehirn Gehäuse Gel Geld Gelenk Gelände Geländer Gemisch Gemüse Gen
Gepäck Gericht Gerät Geräusch Gerüst Geschenk Geschlecht Geschwür Geschäft Gesetz Gesicht Gespräch Gestein
Gestell Gesuch Getreide Getriebe Getränk Gewebe Gewerbe Gewicht Gewinde Gewitter Gewässer Gift Gitter Glas
Gleis Glied Gold Grab Gras Gut Gutachten Guthaben Haar Handy Haus Heer Heft Hemd Herz Hirn Holz Honorar Hormon
Hotel Häkchen Icon Implantat Indiz Inserat Institut Insulin Interesse Interface Internet Intervall Inventar
Isolat Issue Item Jahr Journal Kabel Kalb Kaliber Kapital Kapitel Kind Kissen Kleid Klima Kloster Knie Komitee
Komma Konstrukt Kontingent Konto Konzentrat Konzept Korn Kreuz Kupfer Kuvert Kästchen Kürzel Label Labor Lager
Land Laufwerk Layout Leben Leder Lexikon Licht Lied Limit Loch Logo Magazin Mahl Makro Mandat Manuskript
Manöver Material Maß Medikament Meer Mehl Menü Merkmal Metall Mikrofon Mitglied Mittel Modell Molekül Monopol
Motiv Muster Nest Netz Niveau Objekt Obst Ohr Opfer Orchester Organ Original Paar Package Paket Panel Panorama
Papier Patent Pedal Personal Pfand Pferd Pflaster Phänomen Placebo Plakat Plasma Plugin Polster Portal Porto
Porträt Potenzial Prinzip Privileg Problem Produkt Profil Projekt Protein Protokoll Prozent Präfix Präparat
Pulver Quadrat Quartal Quartier Rad Radio Raster Reagenz Recht Referat Regal Register Relais Release
Repository Reservoir Ressort Resultat Revier Rezept Rind Risiko Ritzel Rohr Ruder Rückgrat Salz Schaf
Scharnier Schema Schiff Schloss Schreiben Schwein Schwert Script Segment Seil Sekretariat Semester Seminar Set
Sieb Siegel Signal Silber Skalpell Skript Spiel Stativ Statut Studio Stück Substrat Suffix Symbol Symptom
Syndrom System Szenario Tablet Tal Team Telefon Template Tempo Terminal Theater Thema Theme Ticket Tier
Timeout Token Tool Tor Trauma Tuch Turnier Tutorial Ufer Unternehmen Update Upgrade Urteil Ventil Verbot
Verdeck Verfahren Vergehen Verhalten Vermögen Versehen Vertrauen Verzeichnis Video Vieh Visier Visum Vitamin
Volk Volumen Vorhaben Wachs Wasser Werk Wesen Wetter Widget Wissen Wort Wunder Zeichen Zelt Zertifikat Zeug
Zeugnis Ziel Zimmer Zink Zinn Zitat Zubehör Ödem Öl Übereinkommen
"""
# These have several genders, though their endings suggest one.
SEVERAL = "Erbe Heide Junge Kiefer Laster Leiter Messer Partikel Service Steuer"
ONLY_PLURAL = "Daten Eltern Ferien Finanzen Kosten Leute Masern Pocken Röteln Spesen"
# The dictionary gives their plurals to other words, lacks them, or has wrong ones.
OTHER_FORMS = """
Akt Akte Akten Aktes, Bank Banken Bänke Bänken, Bau Bauten Baus, Bett Betten Bettes, Dosis Dosen,
Erlass Erlasse Erlassen Erlasses, Etikett Etiketten Etiketts, Fach Fächer Fächern Fachs,
Genom Genome Genomen Genoms, Gewürz Gewürze Gewürzen Gewürzes, Glied Glieder Gliedern Gliedes,
Herr Herren Herrn, Index Indizes Indexe Indexes, Lohn Löhne Löhnen Lohns, Match Matches, Matrix Matrizen,
Membran Membranen, Muskel Muskeln Muskels, Nerv Nerven Nervs, Nut Nuten,
Original Originale Originalen Originals, Ort Orte Orten Ortes Orts, Patch Patches,
Pedal Pedale Pedalen Pedals, Pol Pole Polen Pols, Schuld Schulden, Stachel Stacheln Stachels,
Stadium Stadien Stadiums, Start Starts, Stau Staus, Strahl Strahlen Strahls, Studium Studien Studiums,
Switch Switches, Term Terme Termen Terms, Umbau Umbauten Umbaus, Werkstatt Werkstätten,
Zuschuss Zuschüsse Zuschüssen Zuschusses
"""
